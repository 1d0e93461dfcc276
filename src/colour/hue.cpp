#include "colour/hue.h"

#include "graph/functions.h"
#include "graph/matrix.h"

namespace tonemill {
namespace {

Matrix oklab_cones() {
  return {{0.4122214708, 0.5363325363, 0.0514459929},
          {0.2119034982, 0.6806995451, 0.1073969566},
          {0.0883024619, 0.2817188376, 0.6299787005}};
}

Matrix oklab_opponents() {
  return {{0.2104542553, 0.7936177850, -0.0040720468},
          {1.9779984951, -2.4285922050, 0.4505937099},
          {0.0259040371, 0.7827717662, -0.8086757660}};
}

/// With a step of Newton's method. The way back from Oklab magnifies the error of a power that has become a
/// table.
Value cube_root(const Value& x) {
  const Value guess = finite(signed_pow(x, 1.0 / 3));
  return (2 * guess + x / max(square(guess), 1e-30)) / 3;
}

}  // namespace

Value hsv_hue(const Value& c) {
  const Value top = largest(c);
  const Value chroma = max(top - smallest(c), 1e-30);
  const Value sixths =
      select(c[0] < top, select(c[1] < top, 4 + (c[0] - c[1]) / chroma, 2 + (c[2] - c[0]) / chroma),
             (c[1] - c[2]) / chroma);
  return fraction(sixths / 6);
}

Value with_hsv_hue(const Value& c, const Value& turns) {
  const Value pure = saturate(2 - 6 * abs(hue_difference(turns, rgb(0, 1.0 / 3, 2.0 / 3))));
  return mix(smallest(c), largest(c), pure);
}

Value hue_difference(const Value& to_turns, const Value& from_turns) {
  return fraction(to_turns - from_turns + 0.5) - 0.5;
}

Value oklab_from_rec709(const Value& c) { return oklab_opponents() * cube_root(oklab_cones() * c); }

Value rec709_from_oklab(const Value& lab) {
  const Value roots = oklab_opponents().inverse() * lab;
  return oklab_cones().inverse() * (roots * roots * roots);
}

}  // namespace tonemill
