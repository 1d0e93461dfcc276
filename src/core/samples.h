#pragma once

// Moves runs of pixels between any layout and float planes, with vectors for the common layouts.

#include <array>

#include "core/image.h"

namespace tonemill {

/// One array of floats for each channel.
using Planes = std::array<float*, max_channels>;

/// Reads `count` pixels from (x, y) rightward. Channels whose plane is null are skipped.
void load_pixels(const Image& image, int x, int y, int count, const Planes& planes);

/// Writes `count` pixels from (x, y) rightward. Integer codes are clamped and rounded to nearest. Null planes
/// are skipped.
void store_pixels(const Image& image, int x, int y, int count, const Planes& planes);

/// Copies the channels that `to` has, converting between layouts.
void copy_pixels(const Image& from, const Image& to);

/// Whether all are finite, and every fourth, as RGBA's alpha is, lies over `fourth_floor`.
bool are_finite(const float* samples, int count, float fourth_floor);

/// Makes every sample zero.
void clear_pixels(const Image& image);

}  // namespace tonemill
