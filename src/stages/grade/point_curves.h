#pragma once

// Curves that a user draws through points.

#include "stages/stage.h"

namespace tonemill::stages {

enum class Tangents {
  averaged,  ///< Corona's, as the RenderBatch reader measured them. They can overshoot.
  monotone,  ///< Those, held so that no piece leaves the range of its two points (Fritsch and Carlson).
};

/// Cubic Hermite pieces through x, y pairs, and flat beyond them. `name` is for errors.
Value through_points(const std::string& name, const Numbers& pairs, Tangents tangents, const Value& x);

/// A master curve and one for each channel.
Parameters curve_parameters(decltype(Parameter::curve) curve);
bool has_curve_points(const Arguments& args);
Value through_curves(const Arguments& args, const Value& codes);

}  // namespace tonemill::stages
