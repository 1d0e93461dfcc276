#pragma once

#include "formats/image_file.h"

namespace tonemill {

/// RGBE or XYZE: flat or in either run-length form, in any order of rows.
ImageFile parse_radiance(std::string_view bytes);

}  // namespace tonemill
