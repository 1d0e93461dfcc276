#pragma once

#include "formats/image_file.h"

namespace tonemill {

/// Colour or grey, in either byte order.
ImageFile parse_pfm(std::string_view bytes);
/// The format has no tags, so the picture must be linear Rec.709.
void write_pfm(AtomicFile& file, const OutputImage& image);

}  // namespace tonemill
