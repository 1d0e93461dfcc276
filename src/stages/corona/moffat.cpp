#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "stages/corona/kernels.h"

// The kernel is a sum of Gaussians: the pixel itself, up to two at full size, and then a pyramid's. Their
// weights are fitted to its values at whole pixels, since on a small picture `a` is well under one.

namespace tonemill::stages {
namespace {

using Vector = std::vector<double>;

constexpr std::array<double, 2> fine_sigmas{0.6, 1.1};
constexpr int fine_count = 1 + fine_sigmas.size();
/// The first two levels lie further apart than the rest, which would leave a ring of 5 %.
constexpr double bridging_sigma = 3;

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

struct Fit {
  Vector weights;
  double worst_error = 0;
};

/// Weights, none negative, that make the columns' sum as near to 1 as they can in every row.
Fit fit_to_ones(const std::vector<Vector>& columns) {
  const auto dot = [](const Vector& a, const Vector& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  Vector missing(columns[0].size(), 1);
  std::vector<Vector> products(columns.size());
  Vector sums(columns.size());
  for (std::size_t k = 0; k < columns.size(); ++k) {
    for (const Vector& other : columns) products[k].push_back(dot(columns[k], other));
    sums[k] = dot(columns[k], missing);
  }
  Fit fit{Vector(columns.size())};
  for (int round = 0; round < 400; ++round) {
    for (std::size_t k = 0; k < columns.size(); ++k) {
      if (products[k][k] > 0)
        fit.weights[k] =
            std::max(fit.weights[k] + (sums[k] - dot(products[k], fit.weights)) / products[k][k], 0.0);
    }
  }
  for (std::size_t row = 0; row < missing.size(); ++row) {
    for (std::size_t k = 0; k < columns.size(); ++k) missing[row] -= fit.weights[k] * columns[k][row];
    fit.worst_error = std::max(fit.worst_error, std::abs(missing[row]));
  }
  return fit;
}

Vector moffat_weights(double a, const Vector& sigmas, double reach_pixels) {
  Vector distances_squared{0, 1, 2, 4, 5, 8};
  for (int step = 0; 9 * std::pow(1.4, step) < reach_pixels * reach_pixels; ++step)
    distances_squared.push_back(9 * std::pow(1.4, step));
  const double sum = moffat_sum(a);
  std::vector<Vector> columns;
  for (const double sigma : sigmas) {
    Vector& column = columns.emplace_back();
    const double sampled_sigma = sigma > 0 ? sigma_to_sample(sigma) : 0;
    for (const double d2 : distances_squared)
      column.push_back(sampled_gaussian(d2, sampled_sigma) / (moffat(d2, a) / sum));
  }
  // The Gaussians at full size cost more than all the others, so each is left out if it is not missed.
  constexpr double unnoticed = 0.03;
  Fit fit = fit_to_ones(columns);
  for (int k = 1; k < fine_count; ++k) {
    std::ranges::fill(columns[k], 0);
    const Fit without = fit_to_ones(columns);
    if (without.worst_error > unnoticed) break;
    fit = without;
  }
  return fit.weights;
}

}  // namespace

LensKernel moffat_kernel(Extent extent, const Triple& a_pixels) {
  const double diagonal = std::hypot(extent.width, extent.height);
  Vector sigmas{0, fine_sigmas[0], fine_sigmas[1], bridging_sigma};
  for (int level = 1; level == 1 || sigmas.back() < diagonal; ++level)
    sigmas.push_back(lens_pyramid.sigma_pixels(level));

  std::array<Vector, 3> fitted;
  Triple unspread{};
  for (int c = 0; c < 3; ++c) {
    fitted[c] = moffat_weights(std::max(a_pixels[c], 1e-3), sigmas, diagonal);
    // What lies beyond the widest Gaussian stays at its pixel, as all light that would leave the picture
    // does.
    unspread[c] = 1 - std::accumulate(fitted[c].begin() + 1, fitted[c].end(), 0.0);
  }
  const auto weight = [=](std::size_t k) { return rgb(fitted[0][k], fitted[1][k], fitted[2][k]); };
  const auto term = [=](Plan& plan, int level, const Raster& own) {
    if (level > 1) return weight(fine_count + level) * own.pixel;
    if (level == 1)
      return weight(fine_count + 1) * own.pixel +
             weight(fine_count) * lens_pyramid.widened(plan, own, 1, bridging_sigma).pixel;
    Value total = own.pixel * rgb(unspread[0], unspread[1], unspread[2]);
    for (int k = 1; k < fine_count; ++k) {
      if (std::max({fitted[0][k], fitted[1][k], fitted[2][k]}) > 0)
        total = total + weight(k) * gaussian_blur(plan, own, sigmas[k]).pixel;
    }
    return total;
  };
  std::vector<Value> shares{0, weight(fine_count) + weight(fine_count + 1)};
  for (std::size_t k = fine_count + 2; k < sigmas.size(); ++k) shares.push_back(weight(k));
  return {term, shares};
}

}  // namespace tonemill::stages
