#pragma once

#include <optional>

#include "stages/context.h"

namespace tonemill {

/// Encodes the picture as a look's `[output]` says, unless a stage has.
void encode_for_file(Picture& picture, const Arguments& output);

/// Encodes and dithers the picture as a look's `[output]` says. Returns the bits that a code has.
int make_codes(Picture& picture, const Arguments& output, std::optional<int> depth_bits, Assets& assets);

}  // namespace tonemill
