#pragma once

// ACES 2.0's simplified form of Hellwig and Fairchild's appearance model (2022), for a dim surround. Light is
// in units of 100 cd/m². A is the achromatic response, J lightness, M colourfulness, and a and b its two
// axes.

#include "colour/primaries.h"
#include "stages/tone/aces2/numbers.h"

namespace tonemill::aces2 {

/// c · z, with a background of 20 %.
inline const double model_gamma = 0.59 * (1.48 + std::sqrt(0.2));

/// F_L, at an adapting luminance of 100 cd/m².
inline const double luminance_adaptation = [] {
  const double k4 = std::pow(1.0 / 501, 4);
  return 0.2 * k4 * 500 + 0.1 * square(1 - k4) * std::cbrt(500.0);
}();

template <class Number>
Number response_from_cone(const Number& cone) {
  const Number p = pow(abs(cone) * luminance_adaptation, 0.42);
  const Number response = p / (27.13 + p);
  return select(cone < 0, -response, response);
}

template <class Number>
Number cone_from_response(const Number& response) {
  const Number held = min(abs(response), 0.99);
  const Number cone = pow(27.13 * held / (1 - held), 1 / 0.42) / luminance_adaptation;
  return select(response < 0, -cone, cone);
}

template <class Number>
Number achromatic_from_grey(const Number& Y) {
  return response_from_cone(Y) / response_from_cone(1.0);
}

template <class Number>
Number grey_from_achromatic(const Number& A) {
  return cone_from_response<Number>(A * response_from_cone(1.0));
}

template <class Number>
Number lightness_from_achromatic(const Number& A) {
  return 100 * pow(A, model_gamma);
}

template <class Number>
Number achromatic_from_lightness(const Number& J) {
  return pow(J / 100, 1 / model_gamma);
}

/// The model for one set of primaries, adapted to their white.
class Appearance {
 public:
  explicit Appearance(const Primaries& primaries) : Appearance(adapted_cones(primaries), opponents()) {}

  /// A, a and b.
  template <class Number>
  [[nodiscard]] Three<Number> of(const Three<Number>& light) const {
    const auto [l, m, s] = cones_from_light_ * light;
    return opponents_from_responses_ *
           Three<Number>{response_from_cone(l), response_from_cone(m), response_from_cone(s)};
  }

  template <class Number>
  [[nodiscard]] Three<Number> light(const Number& J, const Number& a, const Number& b) const {
    const auto [l, m, s] = responses_from_opponents_ * Three<Number>{achromatic_from_lightness(J), a, b};
    return light_from_cones_ *
           Three<Number>{cone_from_response(l), cone_from_response(m), cone_from_response(s)};
  }

 private:
  Appearance(const Matrix& cones, const Matrix& opponents)
      : cones_from_light_(cones),
        light_from_cones_(cones.inverse()),
        opponents_from_responses_(opponents),
        responses_from_opponents_(opponents.inverse()) {}

  static Matrix adapted_cones(const Primaries& primaries) {
    constexpr Primaries cones{{0.8336, 0.1735}, {2.3854, -1.4659}, {0.087, -0.125}, {0.333, 0.333}};
    const Matrix unadapted = xyz_from_rgb(cones).inverse() * xyz_from_rgb(primaries);
    return Matrix::diagonal(1 / (unadapted * rgb(1, 1, 1))) * unadapted;
  }

  static Matrix opponents() {
    constexpr double chromatic_scale = 400 * 43 * 0.9;
    return Matrix::diagonal(rgb(1 / (3.05 * response_from_cone(1.0)), chromatic_scale, chromatic_scale)) *
           Matrix{{2, 1, 1.0 / 20}, {1, -12.0 / 11, 1.0 / 11}, {1.0 / 9, 1.0 / 9, -2.0 / 9}};
  }

  FixedMatrix cones_from_light_, light_from_cones_, opponents_from_responses_, responses_from_opponents_;
};

}  // namespace tonemill::aces2
