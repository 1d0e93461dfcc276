#pragma once

// Alpha's arithmetic in a plan. engine/alpha_policy.h decides which of it a picture gets.

#include "stages/context.h"

namespace tonemill {

enum class AlphaTreatment {
  ignore,   ///< The colour is taken as it is stored.
  flatten,  ///< Onto black, in linear light.
  keep,     ///< Exactly.
  widen,    ///< Keep it, but raise it where it would hide light.
};

/// Exposed light of more than this for each unit of alpha is no surface's edge, but a flame or a glow.
inline constexpr double most_covered_light = 8;

/// Gives a picture, as it is read, the scene's `alpha`.
void take_alpha(WorkingPicture& picture, const Value& alpha, Alpha kind, AlphaTreatment treatment);

/// Before a tone curve, which would otherwise clip such light once it is divided by its alpha.
void widen_alpha(WorkingPicture& picture);

/// For a widened picture that is encoded: the least alpha with which it looks over black as a flattened one.
void fit_alpha_to_codes(WorkingPicture& picture);

/// Gives what a viewer would show of the cut-out over that colour.
void lay_on_background(WorkingPicture& picture, const std::array<double, 3>& srgb_codes);

}  // namespace tonemill
