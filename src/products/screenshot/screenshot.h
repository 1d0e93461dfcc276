#pragma once

#include "products/product.h"

namespace tonemill {

/// Pictures that are graded already: screenshots, photographs and finished renders.
Product screenshot_product();

}  // namespace tonemill
