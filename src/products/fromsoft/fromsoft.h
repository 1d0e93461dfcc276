#pragma once

#include <string>

#include "products/product.h"

namespace tonemill {

/// Sekiro and Elden Ring: their draw parameters and grading packages.
Product fromsoft_product();

bool holds_draw_parameters(const Path& path, const std::string& start);

}  // namespace tonemill
