#include <algorithm>
#include <cmath>

#include "stages/spatial/lens.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

/// (1 - d / length)² / (d + length / 20), whose lines together hold all the light.
Falloff tapering(double length_pixels, int line_count) {
  constexpr double core = 0.05;
  const double half_line = std::pow(1 + core, 2) * std::log(1 + 1 / core) - 1.5 - core;  // The integral.
  const auto weight_at = [=](double d) {
    return std::pow(std::max(1 - d / length_pixels, 0.0), 2) / (d + core * length_pixels) /
           (2 * line_count * half_line);
  };
  return {.weight_at = weight_at,
          .energy = 1,
          .reach = [](double) { return 48.0; },
          .length_pixels = length_pixels};
}

Value add_star(Context& s, const Value& c) {
  s.needs("neighbouring pixels");
  s.picture.light_has_spread = true;
  const double diagonal = std::hypot(s.extent().width, s.extent().height);
  const Lines lines{s.args.integer("lines"), s.args.number("rotation"), std::max(0.0011 * diagonal, 2.0)};
  const LensKernel star =
      streak_kernel(s.extent(), lines, tapering(s.args.number("size") * diagonal, lines.count));
  // By the largest channel, so that a streak has its lamp's colour.
  const Value light = clamp(c, 0, max_light);
  const Value bright = light * saturate(1 - s.number("threshold") / max(largest(light), 1e-9));
  return c + s.number("intensity") * (apply_lens(s.plan, s.raster(bright), {star}) - bright);
}

}  // namespace

Stage glare() {
  return {
      .type = "glare",
      .summary =
          "Draws a star of streaks from the brightest lights, as an aperture's blades do. No light is added.",
      .source = "Lines that fade with the distance, and taper to their ends",
      .parameters = {number("intensity", 0.02, {0, 1}, {0, 0.2}, "",
                            "The share of the light that goes into streaks."),
                     structural(number("size", 0.06, {0.005, 1}, {0.02, 0.3}, "",
                                       "A streak's length, as a share of the picture's diagonal.")),
                     number("threshold", 8, {0, 1e6}, {1, 50}, "", "Only light above this makes streaks."),
                     integer("lines", 3, {1, 8}, "Through each light. A line is two streaks."),
                     structural(number("rotation", 15, {-360, 360}, {0, 180}, "degrees",
                                       "Of the first line, anticlockwise from horizontal."))},
      .takes = whole_picture,
      .role = Role::scene_light,
      .build = add_star};
}

}  // namespace tonemill::stages
