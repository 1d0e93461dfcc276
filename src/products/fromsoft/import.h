#pragma once

#include "products/fromsoft/fields.h"
#include "products/imported.h"

namespace tonemill {

/// As the games' built-in looks are called.
Names game_names();

/// The id of the stage that brings a renderer's light to the game's units.
inline constexpr const char* input_scale_id = "input-scale";

/// Whether a step is a part of the game's own SDR chain.
bool is_games_step(const Step& step);

/// The game's built-in look, with the values that the banks give at that hour.
Look look_at_hour(Game game, const std::vector<Bank>& banks, double hour);

/// That look with its whole day, and with notes on that hour.
Imported import_draw_parameters(Game game, const std::vector<Bank>& banks, double hour);

}  // namespace tonemill
