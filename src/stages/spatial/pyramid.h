#pragma once

// Wide kernels, each on the level of a pyramid where it is a few pixels wide. The cost hardly depends on the
// width, and the result does not depend on where a light lies on the coarse grids.

#include <functional>
#include <vector>

#include "graph/plan.h"

namespace tonemill {

struct Pyramid {
  /// Of each step down and each step up, in the finer level's pixels. At 1.5 the two pass 0.4 % of what would
  /// alias, and at 1.22, 2.5 %.
  double step_sigma = 1.5;

  /// The Gaussian that going down to a level and back makes, in full-size pixels.
  [[nodiscard]] double sigma_pixels(int level) const;

  /// A level's image, blurred so that it comes back as this wider Gaussian.
  Raster widened(Plan& plan, const Raster& image, int level, double to_sigma_pixels) const;

  using Term = std::function<Value(int level, const Raster& image)>;

  /// The sum of each level's `term`, back at full size. Outside the picture is black. A level's pixels are
  /// 2^level wide.
  Value sum(Plan& plan, const Raster& image, int level_count, const Term& term) const;

  /// `image` spread by each level's Gaussian with its weight, a number or a colour.
  Value spread(Plan& plan, const Raster& image, const std::vector<Value>& weights) const;

  /// The part of `image` that such a spread would carry out of the picture. Left where it is, it keeps the
  /// borders from darkening and the energy whole, and a light at the edge gains no mirror image.
  Value spilled(Plan& plan, const Raster& image, const std::vector<Value>& weights) const;
};

/// Sampled at whole pixels, a narrow Gaussian comes out narrower still. This one comes out as wide as asked.
double sigma_to_sample(double sigma);

/// Its variance is as asked, however narrow.
Raster gaussian_blur(Plan& plan, const Raster& image, double sigma_pixels);

}  // namespace tonemill
