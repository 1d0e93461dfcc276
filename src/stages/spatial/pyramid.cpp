#include "stages/spatial/pyramid.h"

#include <cmath>

namespace tonemill {
namespace {

double variance_when_sampled(double sigma) {
  double total = 1;
  double moment = 0;
  for (int offset = 1; offset <= std::max(Gaussian::reach_sigmas * sigma, 1.0); ++offset) {
    const double both_sides = 2 * std::exp(-0.5 * std::pow(offset / sigma, 2));
    total += both_sides;
    moment += both_sides * offset * offset;
  }
  return moment / total;
}

/// One step down a pyramid and back, along one axis.
struct AxisStep {
  int coarser_size;
  Gaussian down, up;

  static AxisStep from(int size, double sigma, bool wraps) {
    if (wraps) return {(size + 1) / 2, {sigma}, {sigma / 2}};
    // Each level has a margin for the light that its filter carries past the edge of the last.
    const int margin = static_cast<int>(std::ceil(Gaussian::reach_sigmas * sigma / 2));
    constexpr auto black = Gaussian::Outside::black;
    return {(size + 1) / 2 + 2 * margin,
            {.sigma_input_pixels = sigma, .outside = black, .spacing = 2, .output_margin = margin},
            {.sigma_input_pixels = sigma / 2, .outside = black, .spacing = 0.5, .input_margin = margin}};
  }
};

}  // namespace

double sigma_to_sample(double sigma) {
  if (sigma > 1) return sigma;
  double low = 0.05;
  double high = 1.1;
  for (int halving = 0; halving < 30; ++halving) {
    const double trial = (low + high) / 2;
    (variance_when_sampled(trial) < sigma * sigma ? low : high) = trial;
  }
  return low;
}

double Pyramid::sigma_pixels(int level) const {
  return step_sigma * std::sqrt(2 * (std::pow(4, level) - 1) / 3);
}

Raster Pyramid::widened(Plan& plan, const Raster& image, int level, double to_sigma_pixels) const {
  const double variance =
      std::ldexp(std::pow(to_sigma_pixels, 2) - std::pow(sigma_pixels(level), 2), -2 * level);
  return variance > 1e-3 ? gaussian_blur(plan, image, std::sqrt(variance)) : image;
}

Value Pyramid::sum(Plan& plan, const Raster& image, int level_count, const Term& term) const {
  const std::function<Raster(int, const Raster&)> from = [&](int level, const Raster& own) {
    const Value total = term(level, own);
    if (level + 1 == level_count) return own.with(total);
    const AxisStep x = AxisStep::from(own.extent().width, step_sigma, own.shape.wraps);
    const AxisStep y = AxisStep::from(own.extent().height, step_sigma, false);
    const Raster smaller = plan.filter(own, {x.coarser_size, y.coarser_size}, x.down, y.down);
    return own.with(total + plan.filter(from(level + 1, smaller), own.extent(), x.up, y.up).pixel);
  };
  return from(0, image).pixel;
}

Value Pyramid::spread(Plan& plan, const Raster& image, const std::vector<Value>& weights) const {
  return sum(plan, image, static_cast<int>(weights.size()),
             [&](int level, const Raster& own) { return weights[level] * own.pixel; });
}

Value Pyramid::spilled(Plan& plan, const Raster& image, const std::vector<Value>& weights) const {
  Value total = 0;
  for (const Value& weight : weights) total = total + weight;
  return image.pixel * (total - spread(plan, image.with(1), weights));
}

Raster gaussian_blur(Plan& plan, const Raster& image, double sigma_pixels) {
  return plan.filter(image, image.extent(), Gaussian{sigma_to_sample(sigma_pixels)});
}

}  // namespace tonemill
