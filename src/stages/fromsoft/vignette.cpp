#include <cmath>

#include "stages/fromsoft/fromsoft.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

struct VignetteConstants {
  Value x, y, z, w;
};

/// Our own guess. The radius is 1 at the corners, where the ramp reaches half of Power, and the ramp starts
/// half of Range inside them. Shape makes the sides darker than the top and bottom.
VignetteConstants guessed_constants(const Context& s) {
  s.is_approximate("how Power, Range and Shape set the shader's constants is our guess");
  const Value shape = clamp(s.number("shape"), -1, 1);
  const Value corner = sqrt(square(1 + shape) + square(1 - shape));
  const Value width = max(s.number("range"), 0.01) / 2;
  const Value slope = s.number("power") / 2 / width;
  return {(1 + shape) / corner, (1 - shape) / corner, slope, slope * (width - 1)};
}

/// None if it is off.
std::optional<Value> vignette_factor(const Context& s) {
  const bool has_constants = s.args.number("z") != 0 || s.args.number("w") != 0;
  if (!has_constants && s.args.number("power") == 0) return std::nullopt;
  s.needs("a pixel's position");
  const auto [x, y, z, w] =
      has_constants ? VignetteConstants{s.number("x"), s.number("y"), s.number("z"), s.number("w")}
                    : guessed_constants(s);
  const Value across = (2 * (pixel_x() + 0.5) / s.extent().width - 1) * x;
  const Value down = (2 * (pixel_y() + 0.5) / s.extent().height - 1) * y;
  const Value r = sqrt(square(across) + square(down));
  return square(square(smoothstep(1, 0, r * z + w)));
}

}  // namespace

Stage fromsoft_vignette() {
  return {.type = "fromsoft.vignette",
          .summary =
              "The games' vignette. By its shader's four constants it is exact, and by the draw parameters' "
              "three fields approximate.",
          .source = fromsoft_observed,
          .parameters =
              {structural(number("power", 0, {0, 100}, {0, 2}, "",
                                 "Vignetting Power. At 0.5 the corners lose about a stop, and 0 is off.")),
               number("range", 1.2, {0, 100}, {0.01, 2}, "", "Vignetting Range. At 2 it reaches the centre."),
               number("shape", 0, {-100, 100}, {-1, 1}, "", "Vignetting Shape. At 0 it follows the frame."),
               number("x", 1, {-100, 100}, {0, 2}, "", "The radius r at the left and right edges."),
               number("y", 1, {-100, 100}, {0, 2}, "", "The same at the top and bottom."),
               structural(number("z", 0, {-100, 100}, {0, 1}, "",
                                 "The picture darkens to black as r · z + w goes from 0 to 1.")),
               structural(number("w", 0, {-100, 100}, {-1, 1}, "",
                                 "While this and z are 0, the three fields are used."))},
          .takes = any_signal,
          .role = Role::grade,
          .build =
              [](Context& s, const Value& c) {
                const std::optional<Value> factor = vignette_factor(s);
                return factor ? c * *factor : c;
              },
          .undo = [](Context& s, const Value& c) { return c / max(vignette_factor(s).value_or(1), 0.02); }};
}

}  // namespace tonemill::stages
