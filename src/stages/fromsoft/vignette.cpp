#include "stages/fromsoft/fromsoft.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

Value darken_edges(Context& s, const Value& c) {
  if (s.args.number("z") == 0 && s.args.number("w") == 0) return c;
  s.needs("a pixel's position");
  const Value across = (2 * (pixel_x() + 0.5) / s.extent().width - 1) * s.number("x");
  const Value down = (2 * (pixel_y() + 0.5) / s.extent().height - 1) * s.number("y");
  const Value r = sqrt(square(across) + square(down));
  return c * square(square(smoothstep(1, 0, r * s.number("z") + s.number("w"))));
}

}  // namespace

Stage fromsoft_vignette() {
  return {.type = "fromsoft.vignette",
          .summary =
              "The games' vignette, by its shader's four constants. How the draw parameters set them is not "
              "known.",
          .source = fromsoft_observed,
          .parameters = {number("x", 1, {-100, 100}, {0, 2}, "", "The radius r at the left and right edges."),
                         number("y", 1, {-100, 100}, {0, 2}, "", "The same at the top and bottom."),
                         structural(number("z", 0, {-100, 100}, {0, 1}, "",
                                           "The picture darkens to black as r · z + w goes from 0 to 1.")),
                         structural(number("w", 0, {-100, 100}, {-1, 1}, "", "With z, 0 is off."))},
          .takes = any_signal,
          .role = Role::grade,
          .build = darken_edges};
}

}  // namespace tonemill::stages
