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
HWY_INLINE void transpose(const std::array<float*, 4>& from, const std::array<float*, 4>& to) {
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

using BlockRows = std::array<float*, block>;

/// Past the image's last row, the last repeats.
BlockRows rows_from(const Image& image, int channel, int top) {
  BlockRows rows{};
  for (int i = 0; i < block; ++i)
    rows[i] = image.channels[channel].at<float>(0, std::min(top + i, image.extent.height - 1));
  return rows;
}

/// Moves the columns from `begin` to `end`, both multiples of four, between rows and a column-major buffer.
template <bool ToColumns>
HWY_INLINE void move_columns(const BlockRows& rows, std::ptrdiff_t begin, std::ptrdiff_t end,
                             float* columns) {
  for (int y = 0; y < block; y += 4) {
    const std::array<float*, 4> four{rows[y], rows[y + 1], rows[y + 2], rows[y + 3]};
    float* column = columns + y;
    for (std::ptrdiff_t x = begin; x < end; x += 4, column += std::ptrdiff_t{4} * block) {
      const std::array across{four[0] + x, four[1] + x, four[2] + x, four[3] + x};
      const std::array down{column, column + block, column + block + block, column + block + block + block};
      ToColumns ? transpose(across, down) : transpose(down, across);
    }
  }
}

/// Outputs at a time: few enough for their columns to stay in the first-level cache.
constexpr int run_outputs = 128;

int rounded_up_to_four(int x) { return (x + 3) / 4 * 4; }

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
  const Image in = Image::planar({block, rounded_up_to_four(from.extent.width)}, 1);
  auto* in_columns = in.channels[0].at<float>(0, 0);
  alignas(64) std::array<float, std::size_t{run_outputs} * block> out_columns{};
  for (int part = 0; part < to.channel_count * ((to.extent.height + block - 1) / block); ++part) {
    const BlockRows in_rows = rows_from(from, part % to.channel_count, part / to.channel_count * block);
    const BlockRows out_rows = rows_from(to, part % to.channel_count, part / to.channel_count * block);
    for (int start = 0; start < to.extent.width; start += run_outputs) {
      const int count = std::min(run_outputs, to.extent.width - start);
      const auto [first, end] = taps.inputs_of(start, count);
      move_columns<true>(in_rows, first / 4 * std::ptrdiff_t{4}, rounded_up_to_four(end), in_columns);
      for (int x = 0; x < count; ++x) {
        Block total = zero_block();
        const float* column = in_columns + std::ptrdiff_t{taps.first(start + x) - first / 4 * 4} * block;
        for (const float weight : taps.weights(start + x))
          add_weighted(total, weight, std::exchange(column, column + block));
        store_block(total, &out_columns[std::size_t{block} * x]);
      }
      move_columns<false>(out_rows, start, rounded_up_to_four(start + count), out_columns.data());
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
