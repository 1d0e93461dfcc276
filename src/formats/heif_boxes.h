#pragma once

// What the libraries for AVIF and HEIC do not give, or not in every version.

#include "formats/image_file.h"

namespace tonemill {

StatedLight stated_light_of_heif(std::string_view file);

/// If the file says that it has ISO 21496-1's, and `library` gave none.
void note_unread_gain_map(std::string_view bytes, std::string_view library, ImageFile& file);

/// A file of libavif's, whose first item gains HDR10's static metadata.
std::string with_light_boxes(std::string_view avif, const LightLevels& levels, const Signal& signal);

}  // namespace tonemill
