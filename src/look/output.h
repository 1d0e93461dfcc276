#pragma once

#include "look/target.h"

namespace tonemill {

/// Whatever their curve is called, such codes are what the look wants on an sRGB screen.
bool goes_to_screen_as_it_is(const Signal& signal);

/// From the last stage's picture to the target's colours. Returns whether a finished picture has gone back to
/// its own signal.
bool finish_for_target(WorkingPicture& picture, const Target& target, const Arguments& output, Draft& draft);

/// From those to the numbers that it stores. Returns the depth of codes. `own_bits` are those of such a
/// picture.
std::optional<int> make_stored(WorkingPicture& picture, const Target& target, const Arguments& output,
                               std::optional<int> own_bits, Assets& assets);

}  // namespace tonemill
