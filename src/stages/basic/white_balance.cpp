#include "colour/black_body.h"
#include "colour/primaries.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

Value balance(Context& s, const Value& c) {
  const Primaries& primaries = s.signal().primaries;
  const Matrix xyz = xyz_from_rgb(primaries);
  const auto white = [](const Value& kelvin) {
    const Value chromaticity = black_body_xyz(kelvin);
    return chromaticity / chromaticity[1];
  };
  const Matrix adapt = xyz.inverse() * bradford(white(6500), white(s.number("temperature"))) * xyz;
  const Value tint = rgb(1, exp2(-s.number("tint")), 1);
  return Matrix::diagonal(tint / luminance(tint, primaries)) * adapt * c;
}

}  // namespace

Stage white_balance() {
  return {.type = "white_balance",
          .summary = "Makes light of one colour temperature look as 6500 K light does.",
          .source = "Bradford adaptation between black bodies, by the CIE 1931 observer",
          .parameters = {number("temperature", 6500, {1800, 40000}, {2500, 12000}, "K",
                                "Of the scene's light. Lower makes the picture bluer."),
                         number("tint", 0, {-2, 2}, {-0.5, 0.5}, "stops",
                                "Takes green away, for magenta; grey keeps its luminance.")},
          .role = Role::scene_light,
          .build = balance};
}

}  // namespace tonemill::stages
