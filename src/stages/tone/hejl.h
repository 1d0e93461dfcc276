#pragma once

#include "graph/value.h"

namespace tonemill::stages {

/// Hejl and Burgess-Dawson's filmic curve, with the gamma that it has built in taken out again.
inline Value hejl_burgess_dawson(const Value& v) {
  return pow(v * (6.2 * v + 0.5) / (v * (6.2 * v + 1.7) + 0.06), 2.2);
}

}  // namespace tonemill::stages
