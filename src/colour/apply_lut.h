#pragma once

#include "core/lut.h"
#include "graph/value.h"

namespace tonemill {

Value apply_lut(const Lut& lut, const Value& c, Interpolation interpolation = Interpolation::tetrahedral);

}  // namespace tonemill
