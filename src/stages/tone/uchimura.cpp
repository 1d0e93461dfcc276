#include "stages/stage.h"

namespace tonemill::stages {

namespace {

Value uchimura_curve(Context& s, const Value& c) {
  const Value P = s.number("peak");
  const Value a = s.number("slope");
  const Value m = s.number("linear_start");
  const Value l = s.number("linear_length");
  const Value x = positive_light(c);
  const Value x1 = m + (P - m) * l / a;
  const Value y1 = m + (P - m) * l;
  const Value toe = m * pow(x / m, s.number("toe")) + s.number("pedestal");
  const Value shoulder = P - (P - y1) * exp(-a * (x - x1) / (P - y1));
  return select(x < x1, mix(toe, m + a * (x - m), smoothstep(0, m, x)), shoulder);
}

}  // namespace

Stage uchimura() {
  return {
      .type = "uchimura",
      .summary =
          "Uchimura's Gran Turismo curve of 2017, on each channel: a toe, a straight part and a shoulder.",
      .source = "Hajime Uchimura's curve, as in dmnsgn/glsl-tone-map",
      .parameters = {number("peak", 1, {1, 100}, {1, 10}, "", "What the shoulder tends to."),
                     number("slope", 1, {0.1, 5}, {0.5, 2}, "", "Of the straight part."),
                     number("linear_start", 0.22, {0.01, 0.9}, {0.05, 0.5}, "", "Where the toe ends."),
                     number("linear_length", 0.4, {0, 0.99}, {0, 0.9}, "",
                            "The straight part's share of the way from there to the peak."),
                     number("toe", 1.33, {1, 3}, {1, 3}, "", "The toe's exponent."),
                     number("pedestal", 0, {0, 1}, {0, 0.1}, "", "What black comes out as.")},
      .role = Role::tone_mapper,
      .build = uchimura_curve};
}

}  // namespace tonemill::stages
