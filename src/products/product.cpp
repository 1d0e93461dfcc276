#include "products/product.h"

#include "products/corona/corona.h"
#include "products/fromsoft/fromsoft.h"
#include "products/screenshot/screenshot.h"
#include "products/xbox/xbox.h"

namespace tonemill {

const std::vector<Product>& products() {
  static const std::vector<Product> all{corona_product(), xbox_product(), fromsoft_product(),
                                        screenshot_product()};
  return all;
}

}  // namespace tonemill
