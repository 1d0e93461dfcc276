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

}  // namespace tonemill
