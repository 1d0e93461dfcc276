#include <cmath>

#include "stages/corona/corona.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

Value tint_by_powers(Context& s, const Value& c) {
  if (std::abs(s.args.number("tint")) <= 1e-4) return c;  // Corona's dead zone.
  const Value v = s.number("tint");
  const auto exponent = [&](const Value& w) {
    return 1 - abs(w) + 1.4142135382 * max(w, 0) + 0.7071067691 * max(-w, 0);
  };
  return clamp(signed_pow(c, rgb(exponent(v), exponent(-v), exponent(v))), -max_light, max_light);
}

}  // namespace

Stage corona_green_magenta_tint() {
  return corona_operator(
      "green_magenta_tint", Fidelity::exact, "Corona's Green-Magenta Tint: a power on each channel.",
      {number("tint", 0, {-1, 1}, {-1, 1}, "", "Above 0, mid-tones turn green and values over 1 magenta.")},
      tint_by_powers);
}

}  // namespace tonemill::stages
