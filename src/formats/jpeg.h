#pragma once

#include "formats/image_file.h"

namespace tonemill {

/// At quality 95, with full-size chroma and an ICC profile.
void write_jpeg(AtomicFile& file, const OutputImage& image);

}  // namespace tonemill
