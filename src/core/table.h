#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace tonemill {

/// Numbers on a line, a square or a cube with `size` entries a side. The first axis varies fastest.
struct Table {
  int size = 0;
  int channel_count = 1;
  std::vector<float> values;  ///< Each entry's channels together.

  [[nodiscard]] float at(int channel, int x, int y = 0, int z = 0) const {
    const auto side = static_cast<std::size_t>(size);
    return values[((z * side + y) * side + x) * channel_count + channel];
  }
};

using SharedTable = std::shared_ptr<const Table>;

/// Red, green, blue and a spare, so that an entry is one vector.
inline constexpr int cube_channels = 4;

/// `entry(r, g, b)` gives three numbers.
template <class Entry>
SharedTable make_cube(int size, const Entry& entry) {
  Table table{size, cube_channels, {}};
  for (int i = 0; i < size * size * size; ++i) {
    for (const auto number : entry(i % size, i / size % size, i / size / size))
      table.values.push_back(static_cast<float>(number));
    table.values.push_back(0);
  }
  return std::make_shared<Table>(std::move(table));
}

}  // namespace tonemill
