#pragma once

#include "products/product.h"

namespace tonemill {

/// Cuts a look down to what a game's strip stands for: the grades that follow its tone mapper.
Names take_strips_part(Look& look, LutTarget& target);

}  // namespace tonemill
