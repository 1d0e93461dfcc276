#include "backends/cpu/filters.h"

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/filters.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "backends/cpu/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tonemill::cpu::HWY_NAMESPACE {
namespace {

/// Sixteen floats: a whole number of vectors on every target, and the unit to which rows are padded.
constexpr int block = 16;
using Block = std::array<Vector, block / lanes>;

HWY_INLINE void add_weighted(Block& sums, float weight, const float* from) {
  for (std::size_t v = 0; v < sums.size(); ++v)
    sums[v] = hn::MulAdd(all(weight), load(from + v * lanes), sums[v]);
}

HWY_INLINE void store_block(const Block& sums, float* to) {
  for (std::size_t v = 0; v < sums.size(); ++v) store(sums[v], to + v * lanes);
}

HWY_INLINE Block zero_block() {
  Block sums;
  sums.fill(all(0));
  return sums;
}

/// Transposes four floats from each of four places.
HWY_INLINE void transpose(const std::array<const float*, 4>& from, const std::array<float*, 4>& to) {
#if HWY_TARGET == HWY_SCALAR
  for (int i = 0; i < 16; ++i) to[i / 4][i % 4] = from[i % 4][i / 4];
#else
  const hn::Full128<float> four;
  const auto row = [&](int i) HWY_ATTR { return hn::Load(four, from[i]); };
  const auto low_even = hn::InterleaveLower(four, row(0), row(2));
  const auto low_odd = hn::InterleaveLower(four, row(1), row(3));
  const auto high_even = hn::InterleaveUpper(four, row(0), row(2));
  const auto high_odd = hn::InterleaveUpper(four, row(1), row(3));
  hn::Store(hn::InterleaveLower(four, low_even, low_odd), four, to[0]);
  hn::Store(hn::InterleaveUpper(four, low_even, low_odd), four, to[1]);
  hn::Store(hn::InterleaveLower(four, high_even, high_odd), four, to[2]);
  hn::Store(hn::InterleaveUpper(four, high_even, high_odd), four, to[3]);
#endif
}

/// Calls `move(rows, columns)` for each 4 x 4 tile of a block of rows. Past the last row, the last repeats.
template <class Move>
HWY_INLINE void for_each_tile(const Image& image, int channel, int top, float* columns, const Move& move) {
  for (int y = 0; y < block; y += 4) {
    std::array<float*, 4> rows{};
    for (int i = 0; i < 4; ++i) {
      rows[i] = image.channels[channel].at<float>(0, std::min(top + y + i, image.extent.height - 1));
    }
    for (std::ptrdiff_t x = 0; x < image.extent.width; x += 4) {
      float* column = columns + x * block + y;
      move(std::array{rows[0] + x, rows[1] + x, rows[2] + x, rows[3] + x},
           std::array{column, column + block, column + block + block, column + block + block + block});
    }
  }
}

float* scratch_columns(const Image& image) { return image.channels[0].at<float>(0, 0); }

}  // namespace

void accumulate_rows(const Taps& taps, const Image& rows, int first_input, const Image& sums,
                     int first_output) {
  const std::ptrdiff_t stride = rows.channels[0].row_stride_bytes / std::ptrdiff_t{sizeof(float)};
  const int width = rows.extent.width;
  for (int c = 0; c < sums.channel_count; ++c) {
    for (int y = 0; y < sums.extent.height; ++y) {
      const std::span<const float> weights = taps.weights(first_output + y);
      const int offset = taps.first(first_output + y) - first_input;
      const int begin = std::max(0, -offset);
      const int end = std::min(static_cast<int>(weights.size()), rows.extent.height - offset);
      if (begin >= end) continue;
      const float* from = rows.channels[c].at<float>(0, offset + begin);
      auto* to = sums.channels[c].at<float>(0, y);
      for (int x = 0; x < width; x += block) {
        Block total = zero_block();
        if (begin > 0) add_weighted(total, 1, to + x);
        for (int t = begin; t < end; ++t) add_weighted(total, weights[t], from + (t - begin) * stride + x);
        store_block(total, to + x);
      }
    }
  }
}

// Each output has weights of its own, so a block of rows is transposed and the vectors run down it.
void filter_rows(const Taps& taps, const Image& from, const Image& to) {
  const Image in = Image::planar({block, from.extent.width + 3}, 1);
  const Image out = Image::planar({block, to.extent.width + 3}, 1);
  float* in_columns = scratch_columns(in);
  float* out_columns = scratch_columns(out);
  using Four = std::array<float*, 4>;
  const auto move = [](const Four& a, const Four& b) HWY_ATTR { transpose({a[0], a[1], a[2], a[3]}, b); };
  for (int c = 0; c < to.channel_count; ++c) {
    for (int top = 0; top < to.extent.height; top += block) {
      for_each_tile(from, c, top, in_columns, move);
      for (int x = 0; x < to.extent.width; ++x) {
        Block total = zero_block();
        const float* column = in_columns + std::ptrdiff_t{taps.first(x)} * block;
        for (const float weight : taps.weights(x))
          add_weighted(total, weight, std::exchange(column, column + block));
        store_block(total, out_columns + std::ptrdiff_t{x} * block);
      }
      for_each_tile(to, c, top, out_columns,
                    [&](const Four& rows, const Four& columns) HWY_ATTR { move(columns, rows); });
    }
  }
}

}  // namespace tonemill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tonemill::cpu {

HWY_EXPORT(accumulate_rows);
HWY_EXPORT(filter_rows);

void accumulate_down(const Taps& taps, const Image& rows, int first_input, const Image& sums,
                     int first_output) {
  HWY_DYNAMIC_DISPATCH(accumulate_rows)(taps, rows, first_input, sums, first_output);
}

void filter_across(const Taps& taps, const Image& from, const Image& to) {
  HWY_DYNAMIC_DISPATCH(filter_rows)(taps, from, to);
}

}  // namespace tonemill::cpu
#endif
