#pragma once

#include "stages/stage.h"

namespace tonemill::stages {

inline Value reinhard_curve(const Value& c) { return positive_light(c) / (1 + positive_light(c)); }

}  // namespace tonemill::stages
