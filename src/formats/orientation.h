#pragma once

#include "core/image.h"

namespace tonemill {

/// What turns stored pixels upright: the axes are swapped first, then the result is flipped.
struct Orientation {
  bool swaps_axes = false;
  bool flips_across = false;
  bool flips_down = false;

  /// The codes of TIFF and Exif, 1 to 8. Any other means as stored.
  static Orientation of_code(unsigned code);

  /// A view of the same pixels.
  [[nodiscard]] Image upright(Image stored) const;
};

}  // namespace tonemill
