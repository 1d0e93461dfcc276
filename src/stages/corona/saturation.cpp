#include "stages/corona/corona.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

Value add_saturation(Context& s, const Value& c) {
  const Value L = max(c, 0);
  const Value gray = largest(L);
  const Value S = (gray - smallest(L)) / max(gray, 1e-30);
  return select(S > 1e-4, gray + (L - gray) * (max(S + min(s.number("saturation"), 1), 0) / S), L);
}

}  // namespace

Stage corona_saturation() {
  return corona_operator(
      "saturation", Role::grade, Fidelity::exact,
      "Corona's Saturation, which adds to HSV saturation. It clamps negative input, even at 0, and can give "
      "negative values.",
      {number("saturation", 0, {-10, 10}, {-1, 1}, "", "-1 is grey. Above 1 counts as 1.")}, add_saturation);
}

}  // namespace tonemill::stages
