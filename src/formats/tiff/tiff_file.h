#pragma once

#include "formats/image_file.h"

namespace tonemill {

/// Most are TIFFs whose first picture is a thumbnail.
[[noreturn]] void refuse_camera_raw(const std::string& kind);

/// The first picture: RGB, grey, a palette or LogLuv, as codes or floats.
ImageFile read_tiff(const Path& path);
/// 8 or 16-bit codes with straight alpha, or floats with premultiplied; deflated, with an ICC profile.
void write_tiff(AtomicFile& file, const OutputImage& image);

}  // namespace tonemill
