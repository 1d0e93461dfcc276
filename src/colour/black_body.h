#pragma once

#include "graph/value.h"

namespace tonemill {

/// The colour of a black body, from Planck's law, scaled so that X + Y + Z = 1.
Value black_body_xyz(const Value& kelvin);

}  // namespace tonemill
