#include "stages/output/dither.h"

#include <cmath>

#include "core/fail.h"
#include "graph/functions.h"

namespace tonemill {

double triangular_noise(int level) {
  const double u = (level + 0.5) / mask_levels;
  return u < 0.5 ? std::sqrt(2 * u) - 1 : 1 - std::sqrt(2 - 2 * u);
}

SharedTable blue_noise() {
  static const SharedTable noise = [] {
    constexpr int size = 64;
    std::array<std::uint8_t, std::size_t{size} * size> levels{
#include "blue_noise_levels.inc"  // Written at build time by tools/void_and_cluster.cpp.
    };
    return noise_from_mask(Image::interleaved({size, size}, 1, Sample::u8, levels.data()));
  }();
  return noise;
}

SharedTable noise_from_mask(const Image& mask) {
  constexpr int max_size = 4096;
  const auto [width, height] = mask.extent;
  if (width != height || width > max_size) {
    fail("a dither mask must be square and at most {} a side, not {} x {}", max_size, width, height);
  }
  Table noise{width, 1, {}};
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const double unit = mask.get(x, y, 0);
      if (!(unit >= 0 && unit <= 1)) fail("a dither mask's values must lie from 0 to 1, but one is {}", unit);
      const int level = std::min(static_cast<int>(unit * mask_levels), mask_levels - 1);
      noise.values.push_back(static_cast<float>(triangular_noise(level)));
    }
  }
  return std::make_shared<Table>(std::move(noise));
}

Value dither(const Value& encoded, const SharedTable& noise, double max_code, bool extremes) {
  const Value strength = extremes ? 1 : saturate(16 * max_code * (encoded - encoded * encoded));
  return encoded + strength * tile(noise) / max_code;
}

}  // namespace tonemill
