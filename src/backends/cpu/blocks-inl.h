// Runs of vectors that a filter sums at once. Highway compiles this once for each target.
#if defined(TONEMILL_BLOCKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TONEMILL_BLOCKS_INL
#undef TONEMILL_BLOCKS_INL
#else
#define TONEMILL_BLOCKS_INL
#endif

#include "backends/cpu/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tonemill::cpu::HWY_NAMESPACE {

/// Sixteen floats: a whole number of vectors on every target, and the unit to which rows are padded.
inline constexpr int block = 16;
using Block = std::array<Vector, block / lanes>;
/// Four blocks: enough sums in flight to hide the latency of each.
inline constexpr int group = 4 * block;
using Group = std::array<Vector, group / lanes>;

template <class Sums>
HWY_INLINE void add_weighted(Sums& sums, float weight, const float* from) {
  for (std::size_t v = 0; v < sums.size(); ++v)
    sums[v] = hn::MulAdd(all(weight), hn::LoadU(floats, from + v * lanes), sums[v]);
}

template <class Sums>
HWY_INLINE void store_block(const Sums& sums, float* to) {
  for (std::size_t v = 0; v < sums.size(); ++v) hn::StoreU(sums[v], floats, to + v * lanes);
}

template <class Sums>
HWY_INLINE Sums zeros() {
  Sums sums;
  sums.fill(all(0));
  return sums;
}

}  // namespace tonemill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
