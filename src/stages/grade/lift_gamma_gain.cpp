#include "stages/grade/lift_gamma_gain.h"

#include "stages/grade/sdr_grade.h"

namespace tonemill::stages {

Value lifted_and_gained(const Value& codes, const Value& lift, const Value& gamma, const Value& gain) {
  return min(pow((codes * (1 - lift) + lift) * gain, 1 / gamma), max_light);
}

Stage lift_gamma_gain() {
  return {
      .type = "lift_gamma_gain",
      .summary = "Tints and levels the shadows, the mid-tones and the highlights, on the picture's codes.",
      .source = "(gain · (x + lift · (1 − x)))^(1 / gamma)",
      .parameters = {numbers("lift", {0, 0, 0}, {-1, 1}, {-0.2, 0.2}, "What black becomes."),
                     numbers("gamma", {1, 1, 1}, {0.1, 10}, {0.5, 2}, "Above 1 brightens the mid-tones."),
                     numbers("gain", {1, 1, 1}, {0, 10}, {0, 2}, "What white becomes.")},
      .takes = any_signal,
      .role = Role::grade,
      .build = [](Context& s, const Value& c) {
        return on_sdr_codes(s, c, [&](const Value& codes) {
          return lifted_and_gained(max(codes, 0), s.colour("lift"), s.colour("gamma"), s.colour("gain")) +
                 min(codes, 0);
        });
      }};
}

}  // namespace tonemill::stages
