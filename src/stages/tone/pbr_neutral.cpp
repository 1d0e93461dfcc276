#include "stages/stage.h"

namespace tonemill::stages {

namespace {

Value compress_peak(Context& /*s*/, const Value& light) {
  constexpr double start = 0.8 - 0.04;
  constexpr double desaturation = 0.15;
  const Value c = positive_light(light);
  const Value x = smallest(c);
  const Value d = c - select(x < 0.08, x - 6.25 * x * x, 0.04);
  const Value p = largest(d);
  const Value n = 1 - (1 - start) * (1 - start) / (p + 1 - 2 * start);
  const Value g = 1 / (1 + desaturation * (p - n));
  return select(p < start, d, n * mix(1, d / p, g));
}

}  // namespace

Stage pbr_neutral() {
  return {
      .type = "pbr_neutral",
      .summary = "Khronos PBR Neutral: base colours stay true, and highlights keep their hue as they whiten.",
      .source = "KhronosGroup/ToneMapping, pbrNeutral.glsl",
      .takes = {rec709},
      .role = Role::tone_mapper,
      .build = compress_peak};
}

}  // namespace tonemill::stages
