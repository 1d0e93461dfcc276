#pragma once

#include "stages/stage.h"

namespace tonemill::stages {

/// Lift moves black, gain white, and gamma what lies between. Nothing comes out below zero.
Value lifted_and_gained(const Value& codes, const Value& lift, const Value& gamma, const Value& gain);

}  // namespace tonemill::stages
