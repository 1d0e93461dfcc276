#pragma once

// The everyday functions of a shading language, made from the graph's instructions.

#include <array>
#include <numbers>

#include "graph/value.h"

namespace tonemill {

inline Value clamp(const Value& x, const Value& low, const Value& high) { return min(max(x, low), high); }
inline Value saturate(const Value& x) { return clamp(x, 0, 1); }
inline Value mix(const Value& a, const Value& b, const Value& t) { return a + (b - a) * t; }
/// The same, but exact at both ends, so that in float a very bright `a` leaves no trace at t = 1.
inline Value cross_fade(const Value& a, const Value& b, const Value& t) { return b * t + a * (1 - t); }
inline Value square(const Value& x) { return x * x; }
inline Value fraction(const Value& x) { return x - floor(x); }
inline Value exp(const Value& x) { return exp2(x * std::numbers::log2e); }
inline Value log(const Value& x) { return log2(x) * std::numbers::ln2; }
inline Value largest(const Value& c) { return max(max(c[0], c[1]), c[2]); }
inline Value smallest(const Value& c) { return min(min(c[0], c[1]), c[2]); }

/// For whole numbers. The half keeps a float's rounding away from the steps.
inline Value whole_quotient(const Value& x, const Value& divisor) { return floor((x + 0.5) / divisor); }
inline Value whole_modulo(const Value& x, const Value& divisor) {
  return x - divisor * whole_quotient(x, divisor);
}

/// A power of the magnitude, with the sign kept.
inline Value signed_pow(const Value& x, const Value& exponent) {
  const Value magnitude = pow(abs(x), exponent);
  return select(x < 0, -magnitude, magnitude);
}

inline Value smoothstep(const Value& from, const Value& to, const Value& x) {
  const Value t = saturate((x - from) / (to - from));
  return t * t * (3 - 2 * t);
}

/// Coefficients from the highest power down.
template <std::size_t N>
Value polynomial(const Value& x, const std::array<double, N>& coefficients) {
  Value sum = coefficients[0];
  for (std::size_t i = 1; i < N; ++i) sum = sum * x + coefficients[i];
  return sum;
}

/// Of an angle in turns, by the Taylor series, within 1e-7.
inline Value sin_of_turns(const Value& turns) {
  const Value x =
      2 * std::numbers::pi * (abs(fraction(turns - 0.25) - 0.5) - 0.25);  // Within a quarter turn.
  return x *
         polynomial(x * x, std::array{-1.0 / 39916800, 1.0 / 362880, -1.0 / 5040, 1.0 / 120, -1.0 / 6, 1.0});
}
inline Value cos_of_turns(const Value& turns) { return sin_of_turns(turns + 0.25); }

/// max(x, 0), with its corner rounded from -width to width.
inline Value soft_positive(const Value& x, double width) {
  return square(clamp(x + width, 0, 2 * width)) / (4 * width) + max(x - width, 0);
}

/// About x while it is small, and never beyond `limit` either way.
inline Value soft_limit(const Value& x, const Value& limit) { return x / sqrt(1 + square(x / limit)); }

}  // namespace tonemill
