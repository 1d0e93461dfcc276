#include "stages/corona/corona.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

/// From here up, Corona's float arithmetic gives out and leaves a clip, which the study measured.
constexpr double hard_clip_strength = 25;

Value black_point(const Context& s) {
  return s.number("toe_strength") * 0.5 * pow(s.number("toe_length"), 2.2);
}

Value measured_hard_clip(const Context& s, const Value& x) {
  const Value b = black_point(s);
  const Value cap = max(1 - 0.8912 * s.number("shoulder_length") - b / 2, 0);
  const Value gain = 1 / (1 + s.number("shoulder_strength") / 2 * s.number("shoulder_angle"));
  return select(x - b < cap, max(x - b, 0) * gain, max(cap * gain, 1 - gain));
}

/// John Hable's piecewise power curve, with a gamma of 1.
Value piecewise_power(const Context& s, const Value& x) {
  const Value strength = s.number("shoulder_strength");
  const Value overshoot = s.number("shoulder_angle") * strength;
  const Value x0 = 0.5 * pow(s.number("toe_length"), 2.2);
  const Value y0 = (1 - s.number("toe_strength")) * x0;
  const Value d = (1 - max(s.number("shoulder_length"), 1e-5)) * (1 - y0);
  const Value x1 = x0 + d;
  const Value y1 = y0 + d;
  const Value W = x0 + (1 - y0) + exp2(strength) - 1;
  const Value E = W * (1 + 2 * overshoot);
  const Value T = 1 + 0.5 * overshoot;
  const auto shoulder = [&](const Value& at) {
    // (E - at) / (E - x1) is near 1 and its power can be in the millions, so keep its distance from 1.
    const Value gone = (at - x1) / (E - x1);
    const Value log_left = select(gone < 0.2, log1p(-clamp(gone, 0, 0.2)), log(1 - gone));
    return T - (T - y1) * exp(log_left * ((E - x1) / (T - y1)));
  };
  const Value toe = s.args.flag("hard_toe") ? max(x - black_point(s), 0)
                                            : max(y0, 1e-5) * pow(x / max(x0, 1e-20), x0 / max(y0, 1e-5));
  return min(select(x < x0, toe, select(x < x1, y0 + x - x0, shoulder(x))) / shoulder(W), 1);
}

Value filmic_by_strength(Context& s, const Value& c) {
  const Less is_soft = s.number("shoulder_strength") < hard_clip_strength;
  if (!s.holds(is_soft)) {
    s.rests_on("from a shoulder strength of 25, the hard clip and toe that the study measured to 4e-4",
               Fidelity::derived);
  } else {
    s.rests_on(
        "under a shoulder strength of 25, John Hable's piecewise power curve, which agrees with the study's "
        "rough fit",
        Fidelity::derived);
    if (!s.args.flag("hard_toe") && s.holds(black_point(s) > 0))
      s.is_approximate("Hable's toe is soft, where the study reports a hard one, which hard_toe gives");
  }
  return s.choose(is_soft, piecewise_power(s, positive_light(c)), measured_hard_clip(s, c));
}

}  // namespace

Stage corona_advanced_filmic() {
  return corona_operator(
      "advanced_filmic", Role::tone_mapper, Fidelity::derived,
      "Corona's Advanced Filmic: Hable's piecewise power curve, clipped at 1.",
      {number("toe_strength", 0, {0, 1}, {0, 1}, "", "How far the toe darkens."),
       number("toe_length", 0.5, {0, 1}, {0, 1}, "", "How far up it reaches."),
       number("shoulder_strength", 0, {0, 1000}, {0, 10}, "stops",
              "The range added above 1. From 25, the curve is a hard clip."),
       number("shoulder_length", 0.5, {0, 1}, {0, 1}, "", "How far down the shoulder reaches."),
       number("shoulder_angle", 0, {0, 1}, {0, 1}, "", "Its slope at white."),
       flag("hard_toe", false,
            "Under 25 too, cut the toe off as the study reports. Corona has no such setting.")},
      filmic_by_strength);
}

}  // namespace tonemill::stages
