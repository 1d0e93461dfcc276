#include "stages/spatial/pyramid.h"

#include <algorithm>
#include <cmath>

namespace tonemill {
namespace {

/// Of each step down and each step up, in the finer level's pixels. Together they pass 0.4 % of what would
/// alias.
constexpr double step_sigma = 1.5;

Resample pyramid_step(Extent from, Extent to, Extent full, int finer_level) {
  const double sigma_full_pixels = std::ldexp(step_sigma, finer_level);
  return {
      Taps::gaussian(from.width, to.width, std::min(sigma_full_pixels / full.width, 2.0) * from.width),
      Taps::gaussian(from.height, to.height, std::min(sigma_full_pixels / full.height, 2.0) * from.height)};
}

Value sum_from(int level, Plan& plan, const Value& image, Extent extent, Extent full,
               const std::vector<Value>& weights) {
  Value own = weights[level] * image;
  if (level + 1 == std::ssize(weights)) return own;
  const Extent coarse = halved(extent);
  const Value smaller = plan.resample(image, pyramid_step(extent, coarse, full, level));
  return own + plan.resample(sum_from(level + 1, plan, smaller, coarse, full, weights),
                             pyramid_step(coarse, extent, full, level));
}

}  // namespace

double pyramid_sigma_pixels(int level) { return step_sigma * std::sqrt(2 * (std::pow(4, level) - 1) / 3); }

Value sum_of_gaussians(Plan& plan, const Value& image, Extent extent, const std::vector<Value>& weights) {
  return sum_from(0, plan, image, extent, extent, weights);
}

Value gaussian_blur(Plan& plan, const Value& image, Extent extent, double sigma_pixels) {
  return plan.resample(image, {Taps::gaussian(extent.width, extent.width, sigma_pixels),
                               Taps::gaussian(extent.height, extent.height, sigma_pixels)});
}

}  // namespace tonemill
