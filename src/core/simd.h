#pragma once

#include <string>

#include "core/text.h"

namespace tonemill {

/// The instruction sets that this build has and this processor runs, best first.
const Names& simd_targets();

/// The one in use: the best, unless `use_simd_target` chose another.
const std::string& simd_target();

/// Applies to the whole process. Call it while nothing is rendering.
void use_simd_target(const std::string& name);

}  // namespace tonemill
