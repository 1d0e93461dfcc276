#pragma once

#include "core/image.h"
#include "graph/value.h"

namespace tonemill {

inline constexpr int mask_levels = 256;

/// Noise on (-1, 1), in output steps, for a mask's level: the triangular distribution's inverse CDF, at the
/// centre of the level's bin. Two steps from peak to peak keep the rounding error's power the same
/// everywhere.
double triangular_noise(int level);

/// The noise of our own 64 x 64 mask.
SharedTable blue_noise();

/// The noise of a square mask, from its first channel.
SharedTable noise_from_mask(const Image& mask);

/// Adds the same noise to each channel of an encoded colour that is about to be rounded to `max_code` steps.
/// Unless `extremes`, the noise fades out over the last sixteenth of a step to black and to white.
Value dither(const Value& encoded, const SharedTable& noise, double max_code, bool extremes);

}  // namespace tonemill
