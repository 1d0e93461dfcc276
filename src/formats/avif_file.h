#pragma once

#include "formats/image_file.h"

namespace tonemill {

/// The first picture, cropped and turned as the file says.
ImageFile parse_avif(std::string_view bytes);
/// Full range, with full-size chroma, tagged with H.273 code points. Alpha is straight.
void write_avif(AtomicFile& file, const OutputImage& image);

}  // namespace tonemill
