#pragma once

#include <any>

#include "formats/corona/conf.h"
#include "products/product.h"

namespace tonemill {

/// Corona: its settings, its elements and LightMix.
Product corona_product();

/// The settings that a look was made from, if they are Corona's.
inline const Conf* corona_settings_of(const ChosenLook& chosen) {
  return std::any_cast<Conf>(&chosen.settings);
}

}  // namespace tonemill
