#pragma once

#include "formats/image_file.h"

namespace tonemill {

/// Turned upright as its Exif says. A file that is cut short is refused.
ImageFile parse_jpeg(std::string_view bytes);
/// At quality 95, with full-size chroma and an ICC profile.
void write_jpeg(AtomicFile& file, const OutputImage& image);

}  // namespace tonemill
