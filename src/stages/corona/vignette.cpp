#include <algorithm>

#include "stages/corona/corona.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

Value darken_corners(Context& s, const Value& c) {
  if (s.args.number("intensity") <= 0) return c;
  s.needs("a pixel's position");
  const auto [w, h] = s.extent();
  const double S = 1.0 / std::max(w, h);
  const Value intensity = s.number("intensity");
  const Value k1 = square(max(0, 1 - intensity));
  const Value k2 = exp(2.5 * s.number("falloff")) / (2 / max(1, intensity) - k1);
  const Value t =
      saturate((square((pixel_x() + 0.5 - w / 2.0) * S) + square((pixel_y() + 0.5 - h / 2.0) * S) - k1) * k2);
  const Value u = square(square(1 - t));
  return c * (u * u * u * polynomial(u, std::array{6.0, -15.0, 10.0}));
}

}  // namespace

Stage corona_vignette() {
  return corona_operator(
      "vignette", Role::scene_light, Fidelity::exact,
      "Corona's Vignette. It reaches the corners of a 16:9 picture from an intensity of 0.43.",
      {structural(number("intensity", 0, {-100, 100}, {0, 3}, "", "0 is off.")),
       number("falloff", 0, {-10, 10}, {-1, 1}, "", "Higher is steeper.")},
      darken_corners);
}

}  // namespace tonemill::stages
