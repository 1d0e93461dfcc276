#pragma once

#include "core/image.h"

namespace tonemill {

/// What apps/jxr prints after the pixels that it has decoded.
struct JpegXrLayout {
  Extent extent;
  int channel_count;
  Sample sample;
  bool is_bgr;
  bool is_ten_bit;  ///< Its codes have been spread over 16 bits.
};

}  // namespace tonemill
