#pragma once

#include "core/image.h"

namespace tonemill {

/// What apps/jxr prints after the pixels that it has decoded.
struct JpegXrLayout {
  Extent extent;
  int channel_count;
  Sample sample;
  bool is_bgr;
};

}  // namespace tonemill
