#include "stages/tone/aces_fit.h"
#include "stages/stage.h"

namespace tonemill::stages {

Value hill_aces_fit(const Value& c) {
  const Matrix H1{{0.59719, 0.35458, 0.04823}, {0.07600, 0.90834, 0.01566}, {0.02840, 0.13383, 0.83777}};
  const Matrix H2{
      {1.60475, -0.53108, -0.07367}, {-0.10208, 1.10813, -0.00605}, {-0.00327, -0.07276, 1.07602}};
  const Value v = positive_light(H1 * c);  // The fit turns negative light bright.
  return saturate(H2 * ((v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081)));
}

Stage aces_hill() {
  return {.type = "aces.hill",
          .summary = "Hill's fit of ACES 1, with no gain. three.js first brightens by 0.74 stops.",
          .source = "Stephen Hill, in BakingLab's ACES.hlsl",
          .takes = {rec709},
          .role = Role::tone_mapper,
          .build = [](Context&, const Value& c) { return hill_aces_fit(c); }};
}

Stage aces_narkowicz() {
  return {
      .type = "aces.narkowicz",
      .summary =
          "Narkowicz's fit of ACES 1, on each channel, without the 0.6 that some ports first multiply by.",
      .source = "Krzysztof Narkowicz's curve, as in dmnsgn/glsl-tone-map",
      .role = Role::tone_mapper,
      .build = [](Context&, const Value& c) {
        const Value x = positive_light(c);
        return saturate(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14));
      }};
}

}  // namespace tonemill::stages
