#include "backends/cpu/stencil.h"

#include <algorithm>
#include <span>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/stencil.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "backends/cpu/blocks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tonemill::cpu::HWY_NAMESPACE {

struct NearTap {
  std::ptrdiff_t offset;
  float weight;
};

/// Stores the vectors that start within `count`.
HWY_INLINE void stencil_run(const float* plane, std::span<const NearTap> taps, float* to, int count) {
  static_assert(stencil_margin == group);
  auto sums = zeros<Group>();
  for (const auto& [offset, weight] : taps) add_weighted(sums, weight, plane + offset);
  for (int v = 0; v < group / lanes; ++v) {
    if (v * lanes < count) store(sums[v], to + std::ptrdiff_t{v} * lanes);
  }
}

void convolve_rows(const Stencil& stencil, const StencilInput& input, int top, const Image& to) {
  const Image& from = input.image;
  const std::ptrdiff_t stride = from.channels[0].row_stride_bytes / std::ptrdiff_t{sizeof(float)};
  std::vector<NearTap> near(stencil.taps.size());
  struct TapInReach {
    const std::uint8_t* lit;
    int first_row, column;
    float weight;
  };
  std::vector<TapInReach> in_reach;
  const int height = from.extent.height;
  // A run of columns at a time, down the band, so that each row finds the last one's taps in the cache.
  for (int x = 0; x < to.extent.width; x += stencil_margin) {
    in_reach.clear();
    for (const Stencil::Tap& tap : stencil.taps) {
      if (const std::uint8_t* lit = input.lit_rows(x + tap.x))
        in_reach.push_back({lit, top + tap.y, x + tap.x, tap.weight});
    }
    for (int y = 0; y < to.extent.height; ++y) {
      std::size_t count = 0;
      for (const auto& [lit, first_row, column, weight] : in_reach) {
        const int row = y + first_row;
        near[count] = {row * stride + column, weight};
        count += row >= 0 && row < height ? lit[row] : 0;
      }
      for (int c = 0; c < to.channel_count; ++c)
        stencil_run(from.channels[c].at<float>(0, 0), {near.data(), count}, to.channels[c].at<float>(x, y),
                    to.extent.width - x);
    }
  }
}

}  // namespace tonemill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tonemill::cpu {

HWY_EXPORT(convolve_rows);

StencilInput::StencilInput(Extent extent, int channel_count)
    : padded_(Image::planar({extent.width + 2 * stencil_margin, extent.height}, channel_count)),
      lit_(std::size_t{1} * (extent.width / stencil_margin + 2) * extent.height),
      image(padded_.crop(stencil_margin, 0, extent)) {}

void StencilInput::fill_rows(int y, int count, const std::function<void(const Image&)>& fill) {
  fill(image.rows(y, count));
  const int width = image.extent.width;
  for (int part = 0; part < count * image.channel_count; ++part) {
    const int row = y + part / image.channel_count;
    auto* samples = image.channels[part % image.channel_count].at<float>(0, row);
    std::fill_n(samples - stencil_margin, stencil_margin, 0);
    std::fill_n(samples + width, stencil_margin, 0);
    for (int x = 0; x < width; x += stencil_margin) {
      if (std::count(samples + x, samples + x + stencil_margin, 0.0F) == stencil_margin) continue;
      for (const std::size_t pair : {x / stencil_margin, x / stencil_margin + 1})
        lit_[pair * image.extent.height + row] = 1;
    }
  }
}

void apply_stencil(const Stencil& stencil, const StencilInput& from, int top, const Image& to) {
  HWY_DYNAMIC_DISPATCH(convolve_rows)(stencil, from, top, to);
}

}  // namespace tonemill::cpu
#endif
