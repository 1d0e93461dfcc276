#pragma once

#include "formats/image_file.h"

namespace tonemill {

/// Its primary picture, with Apple's gain map. libheif is loaded only now, since with its codecs it takes
/// several milliseconds to start.
ImageFile parse_heic(std::string_view bytes);

}  // namespace tonemill
