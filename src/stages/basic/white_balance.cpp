#include "colour/black_body.h"
#include "colour/primaries.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

/// It keeps that colour's luminance.
Value make_grey(const Value& c, const Value& neutral, const Primaries& primaries) {
  const Matrix xyz = xyz_from_rgb(primaries);
  // No light has a channel near zero, and dividing by one would wreck the picture.
  const Value light = xyz * max(neutral, max(largest(neutral), 1e-20) / 64);
  const Value white = xyz * rgb(1, 1, 1);
  return xyz.inverse() * bradford(white, light / light[1]) * xyz * c;
}

Parameter picked_neutral() {
  Parameter neutral =
      numbers("neutral", {1, 1, 1}, {0, 1e9}, {0.3, 1.5},
              "A colour of the scene that should be grey, at any brightness. It applies first.");
  neutral.is_picked = true;
  return neutral;
}

Value balance(Context& s, const Value& c) {
  const Primaries& primaries = s.signal().primaries;
  const Matrix xyz = xyz_from_rgb(primaries);
  const auto white = [](const Value& kelvin) {
    const Value chromaticity = black_body_xyz(kelvin);
    return chromaticity / chromaticity[1];
  };
  const Matrix adapt = xyz.inverse() * bradford(white(6500), white(s.number("temperature"))) * xyz;
  const Value tint = rgb(1, exp2(-s.number("tint")), 1);
  const Value greyed =
      s.stays_live || s.args.is_given("neutral") ? make_grey(c, s.colour("neutral"), primaries) : c;
  return Matrix::diagonal(tint / luminance(tint, primaries)) * adapt * greyed;
}

}  // namespace

Stage white_balance() {
  return {
      .type = "white_balance",
      .summary = "Makes light of one colour temperature look as 6500 K light does, or a picked colour grey.",
      .source = "Bradford adaptation between black bodies, by the CIE 1931 observer",
      .parameters = {number("temperature", 6500, {1800, 40000}, {2500, 12000}, "K",
                            "Of the scene's light. Lower makes the picture bluer."),
                     number("tint", 0, {-2, 2}, {-0.5, 0.5}, "stops",
                            "Takes green away, for magenta; grey keeps its luminance."),
                     picked_neutral()},
      .role = Role::scene_light,
      .build = balance};
}

}  // namespace tonemill::stages
