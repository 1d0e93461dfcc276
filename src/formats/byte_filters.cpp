#include "formats/byte_filters.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/byte_filters.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tonemill::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void undo_predictor(Bytes predicted, Bytes raw) {
  std::uint8_t* HWY_RESTRICT bytes = predicted.data();
  std::size_t i = 0;
  std::uint8_t last = 128;
#if HWY_TARGET != HWY_SCALAR
  const hn::Full128<std::uint8_t> d;
  auto carry = hn::Set(d, last);
  for (; i + 16 <= predicted.size(); i += 16) {
    auto sums = hn::Xor(hn::LoadU(d, bytes + i), hn::Set(d, 128));
    sums = hn::Add(sums, hn::ShiftLeftBytes<1>(sums));
    sums = hn::Add(sums, hn::ShiftLeftBytes<2>(sums));
    sums = hn::Add(sums, hn::ShiftLeftBytes<4>(sums));
    sums = hn::Add(sums, hn::ShiftLeftBytes<8>(sums));
    hn::StoreU(hn::Add(sums, carry), d, bytes + i);
    carry = hn::Add(carry, hn::TableLookupBytes(sums, hn::Set(d, 15)));
  }
  last = hn::GetLane(carry);
#endif
  for (; i < predicted.size(); ++i) last = bytes[i] = last + bytes[i] - 128;

  const std::size_t half = predicted.size() / 2;
  std::uint8_t* HWY_RESTRICT out = raw.data();
  for (std::size_t pair = 0; pair < half; ++pair) {
    out[2 * pair] = bytes[pair];
    out[2 * pair + 1] = bytes[half + pair];
  }
}

void apply_predictor(ConstBytes raw, Bytes predicted) {
  const std::uint8_t* HWY_RESTRICT in = raw.data();
  std::uint8_t* HWY_RESTRICT out = predicted.data();
  const std::size_t half = raw.size() / 2;
  out[0] = in[0];
  out[half] = in[1] - in[2 * half - 2] + 128;
  for (std::size_t pair = 1; pair < half; ++pair) {
    out[pair] = in[2 * pair] - in[2 * pair - 2] + 128;
    out[half + pair] = in[2 * pair + 1] - in[2 * pair - 1] + 128;
  }
}

template <class D>
HWY_INLINE void paeth(D d, const std::uint8_t* in, const std::uint8_t* up, std::size_t pixel_bytes,
                      std::uint8_t* out) {
  const auto a = hn::LoadU(d, in - pixel_bytes);
  const auto b = hn::LoadU(d, up);
  const auto c = hn::LoadU(d, up - pixel_bytes);
  const auto distance = [](auto x, auto y) HWY_ATTR { return hn::Sub(hn::Max(x, y), hn::Min(x, y)); };
  const auto at_most = [](auto x, auto y) HWY_ATTR { return hn::Eq(hn::Min(x, y), x); };
  const auto pa = distance(b, c);
  const auto pb = distance(a, c);
  // To stay in bytes: with a and b on one side of c, the true pc is pa + pb and cannot win.
  const auto pc = hn::IfThenElse(hn::Xor(at_most(c, a), at_most(c, b)), distance(pa, pb), hn::Set(d, 255));
  const auto predicted =
      hn::IfThenElse(at_most(hn::Min(pa, pb), pc), hn::IfThenElse(at_most(pa, pb), a, b), c);
  hn::StoreU(hn::Sub(hn::LoadU(d, in), predicted), d, out);
}

void filter_row(ConstBytes row, ConstBytes above, std::size_t pixel_bytes, std::uint8_t* HWY_RESTRICT out) {
  const std::uint8_t* HWY_RESTRICT in = row.data();
  const std::uint8_t* HWY_RESTRICT up = above.data();
  const std::size_t size = row.size();
  for (std::size_t i = 0; i < pixel_bytes; ++i) out[i] = in[i] - (above.empty() ? 0 : up[i]);
  if (above.empty()) {
    for (std::size_t i = pixel_bytes; i < size; ++i) out[i] = in[i] - in[i - pixel_bytes];
    return;
  }
  const hn::ScalableTag<std::uint8_t> widest;
  std::size_t i = pixel_bytes;
  for (; i + hn::Lanes(widest) <= size; i += hn::Lanes(widest))
    paeth(widest, in + i, up + i, pixel_bytes, out + i);
  for (; i < size; ++i) paeth(hn::CappedTag<std::uint8_t, 1>(), in + i, up + i, pixel_bytes, out + i);
}

void swap_pairs(Bytes bytes) {
  std::uint8_t* data = bytes.data();
  const std::size_t pairs = bytes.size() / 2;
  for (std::size_t i = 0; i < pairs; ++i) std::swap(data[2 * i], data[2 * i + 1]);
}

}  // namespace tonemill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tonemill {

HWY_EXPORT(undo_predictor);
HWY_EXPORT(apply_predictor);
HWY_EXPORT(filter_row);
HWY_EXPORT(swap_pairs);

void apply_exr_predictor(ConstBytes raw, Bytes predicted) {
  HWY_DYNAMIC_DISPATCH(apply_predictor)(raw, predicted);
}
void undo_exr_predictor(Bytes predicted, Bytes raw) { HWY_DYNAMIC_DISPATCH(undo_predictor)(predicted, raw); }
void swap_byte_pairs(Bytes bytes) { HWY_DYNAMIC_DISPATCH(swap_pairs)(bytes); }

void paeth_filter(ConstBytes row, ConstBytes above, std::size_t pixel_bytes, std::uint8_t* filtered) {
  HWY_DYNAMIC_DISPATCH(filter_row)(row, above, pixel_bytes, filtered);
}

}  // namespace tonemill
#endif
