#pragma once

// Corona's two lens kernels, in their fast forms.

#include "graph/evaluate.h"
#include "graph/plan.h"

namespace tonemill::stages {

/// `image` convolved with 1 / (1 + (d / a)²)^1.25, scaled to a sum of 1, with an `a` for each channel.
Value moffat_blur(Plan& plan, const Value& image, Extent extent, const Triple& a_pixels);

struct Streaks {
  int line_count;           ///< Lines through the light, evenly turned.
  double rotation_degrees;  ///< Of the first, anticlockwise from horizontal.
  double sigma_pixels;      ///< Across a line.
};

/// `image` convolved with lines whose weight at a distance of d pixels is 0.033 / d^2.43.
Value streak_glare(Plan& plan, const Value& image, Extent extent, const Streaks& streaks);

}  // namespace tonemill::stages
