#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "stages/corona/lens.h"
#include "stages/spatial/pyramid.h"

// The kernel is a sum of Gaussians: the pixel itself, two at full size, and then a pyramid's. Their weights
// are fitted to its values at whole pixels, since on a small picture `a` is well under one.

namespace tonemill::stages {
namespace {

using Vector = std::vector<double>;

constexpr std::array<double, 2> fine_sigmas{0.6, 1.1};
constexpr int fine_count = 1 + fine_sigmas.size();
/// The first two levels lie further apart than the rest, which would leave a ring of 5 %.
constexpr double bridging_sigma = 3.2;

double moffat(double distance_squared, double a) { return std::pow(1 + distance_squared / (a * a), -1.25); }

/// Over all pixels: one by one near the middle, and beyond that as the integral.
double moffat_sum(double a) {
  constexpr int radius = 40;
  double sum = 0;
  int counted = 0;
  for (int y = -radius; y <= radius; ++y) {
    for (int x = -radius; x <= radius; ++x) {
      if (x * x + y * y > radius * radius) continue;
      sum += moffat(x * x + y * y, a);
      ++counted;
    }
  }
  return sum + 4 * std::numbers::pi * a * a * std::pow(1 + counted / std::numbers::pi / (a * a), -0.25);
}

double sampled_gaussian(double distance_squared, double sigma) {
  if (sigma == 0) return distance_squared == 0 ? 1 : 0;
  const double aliases =
      1 + 2 * std::exp(-2 * std::pow(std::numbers::pi * sigma, 2));  // In its sum over a row.
  return std::exp(-distance_squared / (2 * sigma * sigma)) /
         (2 * std::numbers::pi * std::pow(sigma * aliases, 2));
}

/// Weights, none negative, that make the columns' sum as near to 1 as they can in every row.
Vector fit_to_ones(const std::vector<Vector>& columns) {
  Vector weights(columns.size());
  Vector missing(columns[0].size(), 1);
  for (int round = 0; round < 400; ++round) {
    for (std::size_t k = 0; k < columns.size(); ++k) {
      const auto dot_with = [&](const Vector& other) {
        return std::inner_product(other.begin(), other.end(), columns[k].begin(), 0.0);
      };
      const double change = std::max(dot_with(missing) / dot_with(columns[k]), -weights[k]);
      weights[k] += change;
      for (std::size_t row = 0; row < missing.size(); ++row) missing[row] -= change * columns[k][row];
    }
  }
  return weights;
}

Vector moffat_weights(double a, const Vector& sigmas, double reach_pixels) {
  Vector distances_squared{0, 1, 2, 4, 5, 8};
  for (int step = 0; 9 * std::pow(1.4, step) < reach_pixels * reach_pixels; ++step)
    distances_squared.push_back(9 * std::pow(1.4, step));
  const double sum = moffat_sum(a);
  std::vector<Vector> columns;
  for (const double sigma : sigmas) {
    Vector& column = columns.emplace_back();
    for (const double d2 : distances_squared)
      column.push_back(sampled_gaussian(d2, sigma) / (moffat(d2, a) / sum));
  }
  return fit_to_ones(columns);
}

}  // namespace

Value moffat_blur(Plan& plan, const Value& image, Extent extent, const Triple& a_pixels) {
  const Pyramid pyramid;
  const double diagonal = std::hypot(extent.width, extent.height);
  Vector sigmas{0, fine_sigmas[0], fine_sigmas[1], bridging_sigma};
  for (int level = 1; level == 1 || sigmas.back() < diagonal; ++level)
    sigmas.push_back(pyramid.sigma_pixels(level));

  std::array<Vector, 3> fitted;
  Triple unspread{};
  for (int c = 0; c < 3; ++c) {
    fitted[c] = moffat_weights(std::max(a_pixels[c], 1e-3), sigmas, diagonal);
    // What lies beyond the widest Gaussian stays at its pixel, as all light that would leave the picture
    // does.
    unspread[c] = 1 - std::accumulate(fitted[c].begin() + 1, fitted[c].end(), 0.0);
  }
  const auto weight = [&](std::size_t k) { return rgb(fitted[0][k], fitted[1][k], fitted[2][k]); };

  Value result = image * rgb(unspread[0], unspread[1], unspread[2]);
  for (int k = 1; k < fine_count; ++k) {
    const bool matters = std::max({fitted[0][k], fitted[1][k], fitted[2][k]}) > 0;
    if (matters) result = result + weight(k) * gaussian_blur(plan, image, extent, sigmas[k]);
  }
  std::vector<Value> levels{0};
  for (std::size_t k = fine_count + 1; k < sigmas.size(); ++k) levels.push_back(weight(k));
  const auto term = [&](int level, const Value& own, Extent size) {
    if (level != 1) return levels[level] * own;
    const double extra_sigma =
        std::sqrt(std::pow(bridging_sigma, 2) - std::pow(pyramid.sigma_pixels(1), 2)) / 2;
    return levels[1] * own + weight(fine_count) * gaussian_blur(plan, own, size, extra_sigma);
  };
  result = result + pyramid.sum(plan, image, extent, static_cast<int>(levels.size()), term);
  levels[1] = levels[1] + weight(fine_count);
  return result + pyramid.spilled(plan, image, extent, levels);
}

}  // namespace tonemill::stages
