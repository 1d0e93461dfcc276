#pragma once

#include "products/fromsoft/draw_parameters.h"
#include "products/imported.h"

namespace tonemill {

/// As the games' built-in looks are called.
Names game_names();

/// Whether a group is one of those that drive the final stage.
bool is_post_processing(const Gparam::Group& group);

/// The game's built-in look, with the values that the banks give at that hour.
Imported import_draw_parameters(Game game, const std::vector<Bank>& banks, double hour);

}  // namespace tonemill
