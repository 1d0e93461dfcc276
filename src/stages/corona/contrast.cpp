#include <cmath>

#include "colour/transfers.h"
#include "stages/corona/corona.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

/// Corona's rational encoding and its inverse are not published. The sRGB pair has their pivot and shape.
Value s_curve(const Context& s, const Value& x) {
  const Value v = s.number("contrast");
  const Value xp = s.choose(v > 1, -v, (v - 1) * 10);
  const Value P6C = 0.5 / (0.5 - 1 / (exp(-xp / 2) + 1));
  const Value P70 = 0.5 - 0.5 * P6C;
  const Value e = srgb_from_linear(saturate(x));
  const Value t = s.choose(v > 1, P6C / (1 + exp((e - 0.5) * xp)) + P70,
                           log(clamp(P6C / (e - P70) - 1, exp(xp / 2), exp(-xp / 2))) / xp + 0.5);
  return max(select(x > 1e-6, select(x < 0.999998987, linear_from_srgb(t), x), x), 0);
}

/// Corona skips it at 1, where the formula is not an identity.
Value apply_contrast(Context& s, const Value& x) {
  return s.choose(abs(s.number("contrast") - 1) < 1e-4, x, s_curve(s, x));
}

}  // namespace

Stage corona_contrast() {
  return corona_operator("contrast", Role::grade, Fidelity::derived,
                         "Corona's Contrast: an S-curve between 0 and 1. Brighter values pass unchanged.",
                         {number("contrast", 1, {0, 99}, {0, 10}, "", "1 changes nothing.")}, apply_contrast);
}

}  // namespace tonemill::stages
