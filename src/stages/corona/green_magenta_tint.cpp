#include <cmath>

#include "stages/corona/corona.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

Value tint_by_powers(Context& s, const Value& c) {
  constexpr double dead_zone = 1e-4;  // Corona's.
  const Value v = s.number("tint");
  const auto exponent = [&](const Value& w) {
    return 1 - abs(w) + 1.4142135382 * max(w, 0) + 0.7071067691 * max(-w, 0);
  };
  const Value tinted =
      clamp(signed_pow(c, rgb(exponent(v), exponent(-v), exponent(v))), -max_light, max_light);
  return s.choose(abs(v) > dead_zone, tinted, c);
}

}  // namespace

Stage corona_green_magenta_tint() {
  return corona_operator(
      "green_magenta_tint", Role::scene_light, Fidelity::exact,
      "Corona's Green-Magenta Tint: a power on each channel.",
      {number("tint", 0, {-1, 1}, {-1, 1}, "", "Above 0, mid-tones turn green and values over 1 magenta.")},
      tint_by_powers);
}

}  // namespace tonemill::stages
