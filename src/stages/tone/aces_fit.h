#pragma once

#include "graph/value.h"

namespace tonemill::stages {

/// Stephen Hill's fit of the ACES 1 output transform, on Rec.709 light, clipped to 0..1.
Value hill_aces_fit(const Value& c);

}  // namespace tonemill::stages
