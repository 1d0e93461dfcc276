// The graph's instructions on one vector. Highway compiles this once for each target.

#if defined(TONEMILL_VECTOR_MATH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TONEMILL_VECTOR_MATH_INL
#undef TONEMILL_VECTOR_MATH_INL
#else
#define TONEMILL_VECTOR_MATH_INL
#endif

#include <hwy/highway.h>

#include <cstring>
#include <limits>

#include "graph/value.h"

HWY_BEFORE_NAMESPACE();
namespace tonemill::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::ScalableTag<float>;
using Vector = hn::Vec<Floats>;
inline constexpr Floats floats;
inline constexpr hn::RebindToSigned<Floats> ints;
inline constexpr int lanes = hn::MaxLanes(floats);

HWY_INLINE Vector all(float number) { return hn::Set(floats, number); }
HWY_INLINE Vector load(const float* from) { return hn::Load(floats, from); }
HWY_INLINE void store(Vector value, float* to) { hn::Store(value, floats, to); }

template <class... Lower>
HWY_INLINE Vector horner(Vector x, float highest, Lower... lower) {
  Vector sum = all(highest);
  ((sum = hn::MulAdd(sum, x, all(lower))), ...);
  return sum;
}

/// The Taylor series, within a float's rounding for |x| up to 0.35.
HWY_INLINE Vector expm1(Vector x) {
  const Vector tail = horner(x, 1.F / 5040, 1.F / 720, 1.F / 120, 1.F / 24, 1.F / 6, 1.F / 2);
  return hn::MulAdd(tail, hn::Mul(x, x), x);
}

/// 2 atanh(x / (2 + x)), within a float's rounding for 1 + x between 1/sqrt(2) and sqrt(2).
HWY_INLINE Vector log1p(Vector x) {
  const Vector z = hn::Div(x, hn::Add(x, all(2)));
  return hn::Mul(z, horner(hn::Mul(z, z), 2.F / 9, 2.F / 7, 2.F / 5, 2.F / 3, 2.F));
}

/// Highway 1.0 has no Exp2, and going through its Exp and Log costs precision in a large power.
HWY_INLINE Vector exp2(Vector x) {
  x = hn::Min(hn::Max(x, all(-127)), all(127));
  const Vector whole = hn::Round(x);
  const auto biased = hn::ConvertTo(ints, hn::Add(whole, all(127)));
  const Vector scale = hn::BitCast(floats, hn::ShiftLeft<23>(biased));
  return hn::MulAdd(expm1(hn::Mul(hn::Sub(x, whole), all(0.69314718F))), scale, scale);
}

HWY_INLINE Vector log2(Vector x) {
  constexpr std::int32_t bits_of_sqrt_half = 0x3F3504F3;
  const auto bits = hn::BitCast(ints, hn::Max(x, all(std::numeric_limits<float>::min())));
  const auto exponent = hn::ShiftRight<23>(hn::Sub(bits, hn::Set(ints, bits_of_sqrt_half)));
  const Vector fraction = hn::BitCast(floats, hn::Sub(bits, hn::ShiftLeft<23>(exponent)));
  return hn::MulAdd(log1p(hn::Sub(fraction, all(1))), all(1.44269504F), hn::ConvertTo(floats, exponent));
}

HWY_INLINE Vector pow(Vector x, Vector exponent) {
  return hn::IfThenElseZero(hn::Gt(x, all(0)), exp2(hn::Mul(exponent, log2(x))));
}

HWY_INLINE Vector finite(Vector x) {
  const Vector limit = all(static_cast<float>(max_light));
  if (HWY_LIKELY(hn::AllTrue(floats, hn::Le(hn::Abs(x), limit)))) return x;
  const Vector stand_in = hn::IfThenElseZero(hn::Gt(x, all(0)), all(half_max));
  return hn::IfThenElse(hn::IsFinite(x), hn::Min(hn::Max(x, hn::Neg(limit)), limit), stand_in);
}

class Narrower {
 public:
  explicit Narrower(SmallFloat format)
      : largest_(static_cast<float>(format.largest())),
        steps_(static_cast<float>(1 << format.fraction_bits)),
        nearest_(format.rounding == Rounding::nearest) {}

  HWY_INLINE Vector operator()(Vector x) const {
    x = hn::Min(hn::Max(x, all(-largest_)), all(largest_));
    const Vector octave = hn::And(x, all(std::numeric_limits<float>::infinity()));
    const Vector step =
        hn::Mul(hn::Max(octave, all(1.F / (1 << -SmallFloat::lowest_exponent))), all(1 / steps_));
    const Vector count = hn::Div(x, step);
    return hn::Mul(nearest_ ? hn::Round(count) : hn::Trunc(count), step);
  }

 private:
  float largest_;
  float steps_;
  bool nearest_;
};

struct Pairs {
  Vector first, second;
};

/// For each lane, the two adjacent floats at `address(lane)`. Plain 64-bit loads and shuffles do this three
/// times faster than a pair of gathers on Zen 3.
template <class Address>
HWY_INLINE Pairs load_pairs(const Address& address) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
  const auto pair = [&](int lane) HWY_ATTR {
    double bits = 0;
    std::memcpy(&bits, address(lane), sizeof bits);
    return bits;
  };
  const auto two = [&](int lane) HWY_ATTR { return _mm_set_pd(pair(lane + 1), pair(lane)); };
#if HWY_TARGET == HWY_AVX2
  const __m256 low = _mm256_castpd_ps(_mm256_set_m128d(two(4), two(0)));
  const __m256 high = _mm256_castpd_ps(_mm256_set_m128d(two(6), two(2)));
  return {{_mm256_shuffle_ps(low, high, 0x88)}, {_mm256_shuffle_ps(low, high, 0xDD)}};
#else
  const auto eight = [&](int lane) HWY_ATTR {
    const __m512d low = _mm512_castpd256_pd512(_mm256_set_m128d(two(lane + 4), two(lane)));
    return _mm512_castpd_ps(_mm512_insertf64x4(low, _mm256_set_m128d(two(lane + 12), two(lane + 8)), 1));
  };
  const __m512 low = eight(0);
  const __m512 high = eight(2);
  return {{_mm512_shuffle_ps(low, high, 0x88)}, {_mm512_shuffle_ps(low, high, 0xDD)}};
#endif
#else
  HWY_ALIGN std::array<float, lanes> first;
  HWY_ALIGN std::array<float, lanes> second;
  for (int lane = 0; lane < lanes; ++lane) {
    first[lane] = address(lane)[0];
    second[lane] = address(lane)[1];
  }
  return {load(first.data()), load(second.data())};
#endif
}

}  // namespace tonemill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
