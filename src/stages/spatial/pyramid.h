#pragma once

// Wide, round kernels as sums of Gaussians, each on the level of a pyramid where it is a few pixels wide. The
// cost hardly depends on the width, and the result does not depend on where a light lies on the coarse grids.

#include <vector>

#include "graph/plan.h"

namespace tonemill {

/// The width of the Gaussian that a level gives, in full-size pixels. Level 0 is the image itself, and from
/// 2.1 at level 1 each is about twice the last.
double pyramid_sigma_pixels(int level);

/// The sum over the levels of `weights[level]`, a number or a colour, times that level's Gaussian of `image`.
Value sum_of_gaussians(Plan& plan, const Value& image, Extent extent, const std::vector<Value>& weights);

Value gaussian_blur(Plan& plan, const Value& image, Extent extent, double sigma_pixels);

}  // namespace tonemill
