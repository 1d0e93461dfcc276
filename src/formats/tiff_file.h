#pragma once

#include "formats/image_file.h"

namespace tonemill {

/// 8 or 16-bit codes with straight alpha, or floats with premultiplied; deflated, with an ICC profile.
void write_tiff(AtomicFile& file, const OutputImage& image);

}  // namespace tonemill
