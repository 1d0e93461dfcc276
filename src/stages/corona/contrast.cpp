#include <cmath>

#include "colour/transfers.h"
#include "stages/corona/corona.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

/// Corona's rational encoding and its inverse are not published. The sRGB pair has their pivot and shape.
Value s_curve(Context& s, const Value& x) {
  const double v = s.args.number("contrast");
  if (std::abs(v - 1) < 1e-4) return x;  // Corona skips it at 1, where the formula is not an identity.
  const Value xp = v > 1 ? -s.number("contrast") : (s.number("contrast") - 1) * 10;
  const Value P6C = 0.5 / (0.5 - 1 / (exp(-xp / 2) + 1));
  const Value P70 = 0.5 - 0.5 * P6C;
  const Value e = srgb_from_linear(saturate(x));
  const Value t = v > 1 ? P6C / (1 + exp((e - 0.5) * xp)) + P70
                        : log(clamp(P6C / (e - P70) - 1, exp(xp / 2), exp(-xp / 2))) / xp + 0.5;
  return max(select(x > 1e-6, select(x < 0.999998987, linear_from_srgb(t), x), x), 0);
}

}  // namespace

Stage corona_contrast() {
  return corona_operator("contrast", Fidelity::derived,
                         "Corona's Contrast: an S-curve between 0 and 1. Brighter values pass unchanged.",
                         {number("contrast", 1, {0, 99}, {0, 10}, "", "1 changes nothing.")}, s_curve);
}

}  // namespace tonemill::stages
