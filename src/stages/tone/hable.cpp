#include "stages/stage.h"

namespace tonemill::stages {

namespace {

/// (A x² + B C x + D E) / (A x² + B x + D F) − E / F, over one denominator: in float that difference
/// loses the shadows.
Value hable_curve(const Value& x) {
  constexpr double A = 0.15, B = 0.50, C = 0.10, D = 0.20, E = 0.02, F = 0.30;
  return x * (A * (F - E) * x + B * (C * F - E)) / (F * (x * (A * x + B) + D * F));
}

}  // namespace

Stage hable() {
  return {.type = "hable",
          .summary = "Hable's filmic curve from Uncharted 2, on each channel, unclipped.",
          .source = "John Hable's curve, as in dmnsgn/glsl-tone-map",
          .parameters = {number("bias", 2, {0.01, 100}, {0.5, 8}, "", "The gain before the curve."),
                         number("white", 11.2, {0.1, 1000}, {2, 32}, "",
                                "The value, after the gain, that comes out as 1.")},
          .role = Role::tone_mapper,
          .build = [](Context& s, const Value& c) {
            return hable_curve(positive_light(s.number("bias") * c)) / hable_curve(s.number("white"));
          }};
}

}  // namespace tonemill::stages
