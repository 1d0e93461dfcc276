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

}  // namespace tonemill
