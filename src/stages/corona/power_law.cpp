#include <algorithm>
#include <cmath>

#include "stages/corona/kernels.h"

namespace tonemill::stages {
namespace {

constexpr double streak_power = 2.43;

double streak_weight(double d) { return 0.033 / std::pow(d, streak_power); }

/// Blurring along the line raises a power law, so take that off beforehand, to the second order in (σ / d)².
double weight_before_blur(double d, double sigma) {
  constexpr double p = streak_power;
  constexpr double first = p * (p + 1) / 2;
  constexpr double second = first * (p + 2) * (p + 3) / 4;
  const double r = std::pow(sigma / d, 2);
  return streak_weight(d) * std::exp(-first * r / (1 + (second / first - first / 2) * r));
}

double energy_of_half_a_line() {
  constexpr int terms = 1000;
  double sum = streak_weight(terms + 0.5) * (terms + 0.5) / (streak_power - 1);
  for (int d = 1; d <= terms; ++d) sum += streak_weight(d);
  return sum;
}

}  // namespace

LensKernel power_law_kernel(Extent extent, const Lines& lines) {
  constexpr double stencil_budget = 5e8;  // Taps times pixels.
  return streak_kernel(extent, lines,
                       {.weight_at = [&](double d) { return weight_before_blur(d, lines.sigma_pixels); },
                        .energy = 2 * lines.count * energy_of_half_a_line(),
                        .reach =
                            [&](double pixel_count) {
                              return std::max(stencil_budget / pixel_count / (8 * lines.count), 16.0);
                            },
                        .length_pixels = std::hypot(extent.width, extent.height)});
}

}  // namespace tonemill::stages
