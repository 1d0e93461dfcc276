#pragma once

#include "products/fromsoft/import.h"

namespace tonemill {

/// The game's look, in which each stage's day has the fewest keys that give the banks' values at every hour.
/// What holds all day is given as well, so that it is there to be edited.
Look look_of_day(Game game, const std::vector<Bank>& banks);

}  // namespace tonemill
