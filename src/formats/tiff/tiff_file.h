#pragma once

#include "formats/image_file.h"

namespace tonemill {

/// The first picture: RGB, grey or LogLuv, as codes or floats.
ImageFile read_tiff(const Path& path);
/// 8 or 16-bit codes with straight alpha, or floats with premultiplied; deflated, with an ICC profile.
void write_tiff(AtomicFile& file, const OutputImage& image);

}  // namespace tonemill
