#pragma once

// A lens's wide kernels, in their fast forms.

#include <numbers>

#include "stages/spatial/pyramid.h"

namespace tonemill::stages {

/// The kernels go down and up one pyramid. Its first level is as wide as the narrowest streak, 2 pixels.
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

/// Through a light, evenly turned.
struct Lines {
  int count;
  double rotation_degrees;  ///< Of the first, anticlockwise from horizontal.
  double sigma_pixels;      ///< Across a line.
};

/// How the light lies along them.
struct Falloff {
  /// Of each pixel along a line, by its distance from the light in pixels.
  std::function<double(double)> weight_at;
  double energy;  ///< Of the whole kernel. What the lines do not hold stays around the light.
  /// Of the nearest stencil, in its level's pixels. Past that a streak goes on at the next level, with the
  /// same light in each length but up to twice the width.
  std::function<double(double level_pixel_count)> reach;
  double length_pixels;
};

LensKernel streak_kernel(Extent extent, const Lines& lines, const Falloff& falloff);

}  // namespace tonemill::stages
