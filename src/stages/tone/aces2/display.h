#pragma once

// A display as ACES 2.0 sees it: a tone scale, and at each hue a gamut that is two curves from black and from
// white to a cusp. Colours are compressed along lines that lean toward a focus.

#include "stages/tone/aces2/appearance.h"

namespace tonemill::aces2 {

struct Display {
  Display(double peak_nits, const Primaries& gamut)
      : peak(peak_nits / 100),
        decades(std::log10(peak)),
        roof(128 + 768 * decades / 2),
        grey(0.10013 * (1 + 0.14 * std::log2(peak))),
        top_lightness(lightness_from_achromatic(achromatic_from_grey(peak))),
        grey_lightness(lightness_from_achromatic(achromatic_from_grey(grey))),
        model(gamut) {}

  double peak;
  double decades;  ///< Of the peak over 100 cd/m².
  double roof;     ///< The scene's light that reaches the peak.
  double grey;     ///< Where 0.18 is shown.
  double top_lightness;
  double grey_lightness;
  Appearance model;
};

template <class Number>
struct Cusp {
  Number J, M;
};

/// The line through a colour along which it is compressed: J = axis + slope · M.
template <class Number>
class CompressionLine {
 public:
  CompressionLine(const Display& display, const Cusp<Number>& cusp, const Number& J, const Number& M)
      : top_(display.top_lightness),
        lower_power_(1 / (1.14 + 0.07 * display.decades)),
        cusp_(cusp),
        focus_(mix(cusp.J, display.grey_lightness, min(1, 1.3 - cusp.J / top_))),
        gain_(focus_gain(display, cusp, J)),
        cusp_axis_(axis_of(cusp.J, cusp.M)),
        axis_(axis_of(J, M)),
        slope_(select(axis_ < focus_, axis_, top_ - axis_) * (axis_ - focus_) / (focus_ * gain_)) {}

  [[nodiscard]] Number lightness_at(const Number& M) const { return axis_ + slope_ * M; }

  /// The M at which it leaves the display's gamut, whose upper curve has this power.
  [[nodiscard]] Number gamut_limit(const Number& upper_power) const {
    const Number lower = crossing(axis_, slope_, lower_power_, cusp_, cusp_axis_);
    const Number upper =
        crossing(top_ - axis_, -slope_, upper_power, {top_ - cusp_.J, cusp_.M}, top_ - cusp_axis_);
    const Number rounding = 0.12 * cusp_.M;
    const Number h = max(1 - abs(lower - upper) / rounding, 0);
    return min(lower, upper) - h * h * h * rounding / 6;
  }

  /// The same for ACEScg's gamut, which reaches this far at the top.
  [[nodiscard]] Number reach_limit(const Number& reach) const {
    return crossing(axis_, slope_, 1 / model_gamma, {top_, reach}, top_);
  }

 private:
  static Number focus_gain(const Display& display, const Cusp<Number>& cusp, const Number& J) {
    const double top = display.top_lightness;
    const Number decades = log2(0.7 * (top - cusp.J) / max(top - J, 1e-4)) * std::log10(2.0);
    return top * 1.35 * (1 + 1.75 * display.decades) * (1 + square(max(decades, 0)));
  }

  [[nodiscard]] Number axis_of(const Number& J, const Number& M) const {
    const Number m = M / gain_;
    const Number a = m / focus_;
    const Number b = select(J < focus_, 1 - m, 1 + m + top_ * a);
    const Number c = select(J < focus_, J, top_ * m + J);
    return 2 * c / max(b + sqrt(b * b + 4 * a * select(J < focus_, c, -c)), 1e-20);
  }

  static Number crossing(const Number& axis, const Number& slope, const Number& power,
                         const Cusp<Number>& end, const Number& end_axis) {
    return end_axis * pow(axis / end_axis, power) * end.M / (end.J - slope * end.M);
  }

  double top_;
  double lower_power_;
  Cusp<Number> cusp_;
  Number focus_, gain_, cusp_axis_, axis_, slope_;
};

}  // namespace tonemill::aces2
