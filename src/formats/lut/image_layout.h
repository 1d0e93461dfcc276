#pragma once

// Cubes laid out as images. Their pixels are never colour-managed.

#include <string>

#include "core/image.h"
#include "core/lut.h"

namespace tonemill {

/// `layout` is one of the `lut` stage's. With "auto" it is found from the size and, where that is not enough,
/// from the pixels.
Lut lut_of_image(const Image& image, const std::string& layout, int index);

Image image_of_cube(const Table& cube, const std::string& layout);

}  // namespace tonemill
