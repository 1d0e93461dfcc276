#pragma once

// Light in real units, and a camera's exposure of it, after Lagarde and de Rousiers, "Moving Frostbite to
// Physically Based Rendering 3.0" (2014), as the Praxis renderer applies it. `Number` is any floating type.

#include <cmath>

namespace tonemill {

/// The luminance that saturates an ISO 100 sensor at EV100 0, with a lens factor q of 0.65.
inline constexpr double saturation_nits_at_ev100_zero = 78 / (100 * 0.65);

/// What to multiply cd/m² by.
template <class Number>
Number scale_from_ev100(const Number& ev100) {
  using std::exp2;
  return 1 / (saturation_nits_at_ev100_zero * exp2(ev100));
}

template <class Number>
Number ev100_from_scale(const Number& scale) {
  using std::log2;
  return log2(1 / (saturation_nits_at_ev100_zero * scale));
}

template <class Number>
Number ev100_from_camera(const Number& f_number, const Number& shutter_seconds, const Number& iso) {
  using std::log2;
  return log2(f_number * f_number / shutter_seconds * 100 / iso);
}

/// The exposure that makes this illuminance 1, so that a white surface under it shows as 1/π.
template <class Number>
Number ev100_from_lux(const Number& lux) {
  return ev100_from_scale<Number>(1 / lux);
}

/// The illuminance on a surface that faces a point light.
template <class Number>
Number lux_from_candela(const Number& candela, const Number& distance_metres) {
  return candela / (distance_metres * distance_metres);
}

}  // namespace tonemill
