#include "backends/cpu/pieces.h"

#include <algorithm>
#include <array>
#include <chrono>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/pieces.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "backends/cpu/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tonemill::cpu::HWY_NAMESPACE {
namespace {

HWY_INLINE Pairs loaded_pieces(const float* pieces, int shift, const float* in) {
  // Loads are what limits this, so fetch the inputs' bits two at a time.
  std::array<std::uint64_t, (lanes + 1) / 2> bits{};
  for (std::size_t k = 0; k < bits.size(); ++k) std::memcpy(&bits[k], in + 2 * k, lanes > 1 ? 8 : 4);
  return load_pairs([&](int lane) HWY_ATTR {
    const std::uint64_t two = bits[lane / 2];
    return pieces + 2 * (lane % 2 == 0 ? static_cast<std::uint32_t>(two) >> shift : two >> (32 + shift));
  });
}

/// A piece is one 64-bit element, so the even lanes take one gather and the odd lanes another.
HWY_INLINE Pairs gathered_pieces(const float* pieces, int shift, const float* in) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
  const hn::Repartition<std::uint64_t, Floats> wide;
  const auto gather = [&](hn::Vec<decltype(wide)> high_halves) HWY_ATTR {
    const auto index =
        hn::BitCast(hn::RebindToSigned<decltype(wide)>(), hn::ShiftRightSame(high_halves, 32 + shift));
    return hn::BitCast(floats, hn::GatherIndex(wide, reinterpret_cast<const std::uint64_t*>(pieces), index));
  };
  const auto bits = hn::BitCast(wide, load(in));
  const Vector even = gather(hn::ShiftLeft<32>(bits));
  const Vector odd = gather(bits);
  return {hn::OddEven(hn::DupEven(odd), even), hn::OddEven(odd, hn::DupOdd(even))};
#else
  return loaded_pieces(pieces, shift, in);
#endif
}

template <auto fetch>
HWY_NOINLINE bool read_by(const float* pieces, int shift, const float* in, float* out, int count) {
  Vector total = all(0);  // NaN if any piece missed.
  for (std::ptrdiff_t i = 0; i < count; i += lanes) {
    const auto [slope, intercept] = fetch(pieces, shift, in + i);
    const Vector result = hn::MulAdd(slope, load(in + i), intercept);
    total = hn::Add(total, result);
    store(result, out + i);
  }
  return hn::AllFalse(floats, hn::IsNaN(total));
}

constexpr std::array readers{read_by<loaded_pieces>, read_by<gathered_pieces>};

/// Takes about a tenth of a millisecond.
Fetch race() {
  using Clock = std::chrono::steady_clock;
  constexpr int count = 2048;
  constexpr int shift = 23;  // A piece to an octave.
  const std::array<float, std::size_t{2} << (32 - shift)> pieces{};
  alignas(64) std::array<float, count> in{};
  alignas(64) std::array<float, count> out{};
  for (int i = 0; i < count; ++i) in[i] = static_cast<float>(i * i);
  std::array best{Clock::duration::max(), Clock::duration::max()};
  for (std::size_t turn = 0; turn < 64; ++turn) {
    const auto start = Clock::now();
    [[maybe_unused]] const volatile bool kept =
        readers[turn % 2](pieces.data(), shift, in.data(), out.data(), count);
    best[turn % 2] = std::min(best[turn % 2], Clock::now() - start);
  }
  // A narrow win here is a loss in a real look.
  return 5 * best[1] < 4 * best[0] ? Fetch::gathers : Fetch::loads;
}

}  // namespace

Fetch winner() {
  static const Fetch fetch = race();
  return fetch;
}

bool read(const CurveTable& table, Fetch fetch, const float* in, float* out, int count) {
  return readers[static_cast<int>(fetch)](table.pieces.data(), table.shift, in, out, count);
}

}  // namespace tonemill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tonemill::cpu {

HWY_EXPORT(winner);
HWY_EXPORT(read);

Fetch quicker_fetch() { return HWY_DYNAMIC_DISPATCH(winner)(); }

bool read_pieces(const CurveTable& table, Fetch fetch, const float* in, float* out, int count) {
  return HWY_DYNAMIC_DISPATCH(read)(table, fetch, in, out, count);
}

}  // namespace tonemill::cpu
#endif
