#pragma once

// Corona's two lens kernels, in their fast forms.

#include <numbers>

#include "graph/evaluate.h"
#include "stages/spatial/pyramid.h"

namespace tonemill::stages {

/// Both kernels go down and up one pyramid. Its first level is as wide as the narrowest streak, 2 pixels.
inline constexpr Pyramid lens_pyramid{std::numbers::sqrt2};

struct LensKernel {
  /// What it makes of a level's image. Only the levels that `shares` has are asked for.
  std::function<Value(Plan& plan, int level, const Raster& image)> term;
  /// For each level, the light that its Gaussian spreads, of which none may be lost at the edges.
  std::vector<Value> shares;
  Value gain = 1;
};

/// The sum of `image` convolved with each.
Value apply_lens(Plan& plan, const Raster& image, const std::vector<LensKernel>& kernels);

/// 1 / (1 + (d / a)²)^1.25, scaled to a sum of 1, with an `a` for each channel.
LensKernel moffat_kernel(Extent extent, const Triple& a_pixels);

struct Streaks {
  int line_count;           ///< Lines through the light, evenly turned.
  double rotation_degrees;  ///< Of the first, anticlockwise from horizontal.
  double sigma_pixels;      ///< Across a line.
};

/// Lines whose weight at a distance of d pixels is 0.033 / d^2.43.
LensKernel streak_kernel(Extent extent, const Streaks& streaks);

}  // namespace tonemill::stages
