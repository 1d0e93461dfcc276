#include "backends/cpu/filters.h"

#include <algorithm>
#include <numeric>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/filters.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "backends/cpu/blocks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tonemill::cpu::HWY_NAMESPACE {
namespace {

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
      const auto sum_at = [&](int x, auto total) HWY_ATTR {
        if (begin > 0) add_weighted(total, 1, to + x);
        for (int t = begin; t < end; ++t) add_weighted(total, weights[t], from + (t - begin) * stride + x);
        store_block(total, to + x);
      };
      int x = 0;
      for (; x + group <= width; x += group) sum_at(x, zeros<Group>());
      for (; x < width; x += block) sum_at(x, zeros<Block>());
    }
  }
}

/// So that each tap of a filter that halves reads a run.
HWY_INLINE void part_even_from_odd(const float* in, int count, float* even, float* odd) {
  for (std::ptrdiff_t x = 0; 2 * x < count; x += lanes) {
    // Past the last vector of the row, read the one before it again; those lanes are never used.
    const Vector low = load(in + 2 * x);
    const Vector high = 2 * x + lanes < count ? load(in + 2 * x + lanes) : low;
#if HWY_TARGET == HWY_SCALAR
    store(low, even + x);
    store(high, odd + x);
#else
    store(hn::ConcatEven(floats, high, low), even + x);
    store(hn::ConcatOdd(floats, high, low), odd + x);
#endif
  }
}

/// It stores the sums itself: returned, GCC keeps them in memory throughout.
template <bool is_parted>
HWY_INLINE void sum_along_row(const Taps& taps, int output, const float* row, int odd_offset, float* to) {
  auto sums = zeros<Group>();
  int input = taps.first(output);
  for (const float weight : taps.weights(output)) {
    add_weighted(sums, weight, &row[is_parted ? (input & 1) * odd_offset + (input >> 1) : input]);
    ++input;
  }
  store_block(sums, to);
}

/// Vectors along the row where the weights repeat, and single outputs at its ends.
void filter_repeating(const Taps& taps, const Repetition& repeat, const Image& from, const Image& to) {
  const int periods = (repeat.end - repeat.begin) / repeat.outputs;
  const int half = (from.extent.width / 2 / block + 2) * block;
  const Image split = Image::planar({repeat.inputs == 2 ? 2 * half : 1, 1}, 1);
  auto* parted = split.channels[0].at<float>(0, 0);

  for (int part = 0; part < to.channel_count * to.extent.height; ++part) {
    const float* in = from.channels[part % to.channel_count].at<float>(0, part / to.channel_count);
    auto* out = to.channels[part % to.channel_count].at<float>(0, part / to.channel_count);
    if (repeat.inputs == 2) part_even_from_odd(in, from.extent.width, parted, parted + half);
    const auto sum = [&](int output, float* into) HWY_ATTR {
      repeat.inputs == 2 ? sum_along_row<true>(taps, output, parted, half, into)
                         : sum_along_row<false>(taps, output, in, 0, into);
    };
    for (int period = 0; period < periods; period += group) {
      const int x =
          repeat.begin + std::min(period, periods - group) * repeat.outputs;  // The last group overlaps.
      if (repeat.outputs == 1) {
        sum(x, out + x);
        continue;
      }
      alignas(64) std::array<std::array<float, group>, 2> phases;
      sum(x, phases[0].data());
      sum(x + 1, phases[1].data());
      for (std::ptrdiff_t i = 0; i < group; i += lanes)
        hn::StoreInterleaved2(load(&phases[0][i]), load(&phases[1][i]), floats, out + x + 2 * i);
    }
    const auto single = [&](int x) {
      out[x] = std::inner_product(taps.weights(x).begin(), taps.weights(x).end(), in + taps.first(x), 0.0F);
    };
    for (int x = 0; x < repeat.begin; ++x) single(x);
    for (int x = repeat.begin + periods * repeat.outputs; x < to.extent.width; ++x) single(x);
  }
}

// Where each output has weights of its own, a block of rows is transposed and the vectors run down it.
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
        auto total = zeros<Block>();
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
HWY_EXPORT(filter_repeating);

void accumulate_down(const Taps& taps, const Image& rows, int first_input, const Image& sums,
                     int first_output) {
  HWY_DYNAMIC_DISPATCH(accumulate_rows)(taps, rows, first_input, sums, first_output);
}

Repetition Repetition::in(const Taps& taps) {
  constexpr int least_outputs = 128;  // A group of periods.
  const int size = taps.output_size();
  for (Repetition repeat : {Repetition{1, 1}, Repetition{1, 2}, Repetition{2, 1}}) {
    const auto repeats = [&](int x) {
      return x >= 0 && x + repeat.outputs < size &&
             taps.first(x + repeat.outputs) == taps.first(x) + repeat.inputs &&
             std::ranges::equal(taps.weights(x), taps.weights(x + repeat.outputs));
    };
    repeat.begin = repeat.end = size / 2;
    while (repeats(repeat.begin - 1)) --repeat.begin;
    while (repeats(repeat.end)) ++repeat.end;
    if (repeat.end - repeat.begin >= std::max(least_outputs, size * 3 / 4)) return repeat;
  }
  return {};
}

void fill_wrap_margins(const Resample& filter, const Image& rows) {
  const int margin = filter.wrap_margin;
  for (int part = 0; margin > 0 && part < rows.channel_count * rows.extent.height; ++part) {
    auto* row = rows.channels[part % rows.channel_count].at<float>(0, part / rows.channel_count);
    for (int i = 0; i < margin; ++i) {
      for (const int x : {i, rows.extent.width - 1 - i}) row[x] = row[margin + filter.column_of(x)];
    }
  }
}

void filter_across(const Taps& taps, const Repetition& repetition, const Image& from, const Image& to) {
  if (repetition.end > 0) return HWY_DYNAMIC_DISPATCH(filter_repeating)(taps, repetition, from, to);
  HWY_DYNAMIC_DISPATCH(filter_rows)(taps, from, to);
}

}  // namespace tonemill::cpu
#endif
