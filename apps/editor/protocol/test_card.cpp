#include "protocol/test_card.h"

#include <algorithm>
#include <cmath>

#include "formats/image_file.h"

namespace tonemill {

std::string write_test_card(Workspace& workspace) {
  constexpr Extent extent{960, 540};
  constexpr int grey_rows = 60;
  constexpr Range stops{-7, 9};
  const Image card = Image::planar(extent, 3);
  for (int y = 0; y < extent.height; ++y) {
    const double sextant = 6.0 * (y - grey_rows) / (extent.height - grey_rows);
    for (int c = 0; c < 3; ++c) {
      const double from_own_hue = std::abs(std::remainder(sextant - 2 * c, 6));
      const double share = y < grey_rows ? 1 : std::clamp(2 - from_own_hue, 0.02, 1.0);
      for (int x = 0; x < extent.width; ++x)
        card.set(x, y, c,
                 share * mid_grey * std::exp2(std::lerp(stops.low, stops.high, 1.0 * x / extent.width)));
    }
  }
  const Path path = workspace.place_for_upload("test-card.exr");
  write_image(path, card, {}, 16);
  return path.string();
}

}  // namespace tonemill
