#include <algorithm>
#include <cmath>

#include "stages/spatial/pyramid.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

constexpr double bloom_octaves = 6;

Value spread_light(Context& s, const Value& c) {
  s.needs("neighbouring pixels");
  s.picture.light_has_spread = true;
  const Extent extent = s.extent();
  const Pyramid pyramid;
  const double widest_pixels = s.args.number("size") * std::hypot(extent.width, extent.height);
  // Each level takes the part of the bloom's octaves that lies nearest to its own width.
  const auto share_below = [&](int level) {
    const double boundary_pixels = pyramid.sigma_pixels(level + 1) / std::numbers::sqrt2;
    return std::clamp(1 + std::log2(boundary_pixels / widest_pixels) / bloom_octaves, 0.0, 1.0);
  };
  std::vector<Value> weights{share_below(0) - 1};  // What spreads leaves its pixel.
  for (int level = 1; share_below(level - 1) < 1; ++level)
    weights.emplace_back(share_below(level) - share_below(level - 1));
  const Raster bright = s.raster(clamp(c - s.number("threshold"), 0, max_light));
  return c + s.number("intensity") *
                 (pyramid.spread(s.plan, bright, weights) + pyramid.spilled(s.plan, bright, weights));
}

}  // namespace

Stage bloom() {
  return {.type = "bloom",
          .summary =
              "Scatters part of the light around, as a lens does. No light is added or lost. Use it before "
              "the tone curve.",
          .source = "Gaussians over six octaves of width, with equal energy in each",
          .parameters = {number("intensity", 0.06, {0, 1}, {0, 0.3}, "",
                                "The share of the light that is scattered."),
                         structural(number("size", 0.08, {0.001, 1}, {0.01, 0.3}, "",
                                           "The widest Gaussian, as a share of the picture's diagonal.")),
                         number("threshold", 0, {0, 1e6}, {0, 10}, "",
                                "Only each channel's light above this is scattered.")},
          .takes = whole_picture,
          .role = Role::scene_light,
          .build = spread_light};
}

}  // namespace tonemill::stages
