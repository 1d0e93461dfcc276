#pragma once

#include "formats/image_file.h"

namespace tonemill {

/// Floats are scRGB, as Windows saves an HDR screen, and codes are sRGB. Alpha is left out, since a screen's
/// is whatever the game left there.
ImageFile parse_jpeg_xr(std::string_view bytes);

}  // namespace tonemill
