#pragma once

#include "formats/image_file.h"

namespace tonemill {

/// Its first frame.
ImageFile parse_jpeg_xl(std::string_view bytes);
/// Lossless at a quality of 100.
void write_jpeg_xl(AtomicFile& file, const OutputImage& image);

}  // namespace tonemill
