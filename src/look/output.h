#pragma once

#include <optional>

#include "look/target.h"

namespace tonemill {

/// Takes the last stage's value to what the target wants, as a look's `[output]` says. Returns the bits that
/// a code has, if it makes codes.
std::optional<int> finish_for_target(WorkingPicture& picture, const Target& target, const Arguments& output,
                                     Draft& draft, Assets& assets);

}  // namespace tonemill
