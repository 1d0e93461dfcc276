#include "stages/spatial/pyramid.h"

#include <cmath>

namespace tonemill {

double sigma_to_sample(double sigma) {
  constexpr int middle = 8;
  if (sigma > 1) return sigma;
  double low = 0.05;
  double high = 1.1;
  for (int halving = 0; halving < 30; ++halving) {
    const double trial = (low + high) / 2;
    const Taps taps = Taps::gaussian(2 * middle + 1, trial);
    double variance = 0;
    int offset = taps.first(middle) - middle;
    for (const float weight : taps.weights(middle)) variance += weight * std::pow(offset++, 2);
    (variance < sigma * sigma ? low : high) = trial;
  }
  return low;
}

double Pyramid::sigma_pixels(int level) const {
  return step_sigma * std::sqrt(2 * (std::pow(4, level) - 1) / 3);
}

Value Pyramid::widened(Plan& plan, const Value& image, Extent extent, int level,
                       double to_sigma_pixels) const {
  const double variance =
      std::ldexp(std::pow(to_sigma_pixels, 2) - std::pow(sigma_pixels(level), 2), -2 * level);
  return variance > 1e-3 ? gaussian_blur(plan, image, extent, std::sqrt(variance)) : image;
}

Value Pyramid::sum(Plan& plan, const Value& image, Extent extent, int level_count, const Term& term) const {
  // Each level has a margin for the light that its filter carries past the edge of the last.
  const double margin = std::ceil(Taps::gaussian_reach_sigmas * step_sigma / 2);
  const auto coarser = [&](int size) { return (size + 1) / 2 + 2 * static_cast<int>(margin); };
  const auto down = [&](int size) {
    return Taps::gaussian(size, coarser(size), 0.5 - 2 * margin, 2, step_sigma);
  };
  const auto up = [&](int size) {
    return Taps::gaussian(coarser(size), size, margin - 0.25, 0.5, step_sigma / 2);
  };

  const std::function<Value(int, const Value&, Extent)> from = [&](int level, const Value& own, Extent size) {
    Value total = term(level, own, size);
    if (level + 1 == level_count) return total;
    const Value smaller = plan.resample(own, {down(size.width), down(size.height)});
    return total + plan.resample(from(level + 1, smaller, {coarser(size.width), coarser(size.height)}),
                                 {up(size.width), up(size.height)});
  };
  return from(0, image, extent);
}

Value Pyramid::spread(Plan& plan, const Value& image, Extent extent,
                      const std::vector<Value>& weights) const {
  return sum(plan, image, extent, static_cast<int>(weights.size()),
             [&](int level, const Value& own, Extent) { return weights[level] * own; });
}

Value Pyramid::spilled(Plan& plan, const Value& image, Extent extent,
                       const std::vector<Value>& weights) const {
  Value total = 0;
  for (const Value& weight : weights) total = total + weight;
  return image * (total - spread(plan, 1, extent, weights));
}

Value gaussian_blur(Plan& plan, const Value& image, Extent extent, double sigma_pixels) {
  const double sigma = sigma_to_sample(sigma_pixels);
  return plan.resample(image, {Taps::gaussian(extent.width, sigma), Taps::gaussian(extent.height, sigma)});
}

}  // namespace tonemill
