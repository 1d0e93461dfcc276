#pragma once

#include <algorithm>
#include <cmath>

namespace tonemill {

inline constexpr double half_max = 65504;

enum class Rounding { nearest, toward_zero };

/// A float with five exponent bits: a half (10 fraction bits), or a channel of R11G11B10F (6, 6 and 5).
struct SmallFloat {
  int fraction_bits = 10;
  Rounding rounding = Rounding::nearest;

  static constexpr int lowest_exponent = -14;

  [[nodiscard]] double largest() const { return std::ldexp(2 - std::ldexp(1.0, -fraction_bits), 15); }

  /// What `x` becomes when stored. Overflow saturates, and subnormals are kept.
  [[nodiscard]] double narrow(double x) const {
    x = std::clamp(x, -largest(), largest());
    const double step = std::ldexp(1.0, std::max(std::ilogb(x), lowest_exponent) - fraction_bits);
    return step * (rounding == Rounding::nearest ? std::nearbyint(x / step) : std::trunc(x / step));
  }
};

}  // namespace tonemill
