#include "jobs/survey.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "core/samples.h"
#include "graph/meter.h"

namespace tonemill {
namespace {

/// Colour above this where alpha is zero is meant to be seen. A denoiser leaves less.
constexpr float visible_light = 0.01F;

constexpr int probe_grid = 32;

int probe_place(int probe, int size) { return (2 * probe + 1) * size / (2 * probe_grid); }

template <class Bits>
int count_all_set(const Channel& channel, int y, int width, Bits mask) {
  const auto count = [&](auto stride) {
    const auto is_set = [&](int x) -> Bits {
      Bits bits = 0;
      std::memcpy(&bits, channel.at(0, y) + x * stride, sizeof bits);
      return (bits & mask) == mask ? mask : 0;
    };
    Bits any = 0;  // Nearly every row has none, and this is quicker than counting.
    for (int x = 0; x < width; ++x) any |= is_set(x);
    int found = 0;
    for (int x = 0; any != 0 && x < width; ++x) found += is_set(x) != 0 ? 1 : 0;
    return found;
  };
  // A stride known at compile time lets the usual layout vectorise.
  constexpr std::integral_constant<std::ptrdiff_t, sizeof(Bits)> packed;
  return channel.pixel_stride_bytes == packed ? count(packed) : count(channel.pixel_stride_bytes);
}

int count_non_finite(const Channel& channel, int y, int width) {
  if (channel.sample == Sample::f16) return count_all_set<std::uint16_t>(channel, y, width, 0x7C00);
  return channel.sample == Sample::f32 ? count_all_set<std::uint32_t>(channel, y, width, 0x7F800000) : 0;
}

}  // namespace

Survey::Survey(Source source, AlphaGuess guess)
    : RowSource(source->extent, source->channel_count, source->sample, source->band_rows),
      source_(std::move(source)),
      guess_(guess),
      non_finite_in_row_(extent.height),
      probes_(std::size_t{probe_grid} * probe_grid) {}

Image Survey::read(int y, int count) const {
  Image band = source_->read(y, count);
  for (int row = 0; row < count; ++row) {
    int non_finite = 0;
    for (int c = 0; c < 3; ++c) non_finite += count_non_finite(band.channels[c], row, extent.width);
    non_finite_in_row_[y + row] = non_finite;
    if (channel_count > alpha_channel) check_alpha(band.rows(row, 1));
  }
  for (int i = 0; i < probe_grid * probe_grid; ++i) {
    const int row = probe_place(i / probe_grid, extent.height) - y;
    if (row < 0 || row >= count) continue;
    const auto at = [&](int c) { return band.get(probe_place(i % probe_grid, extent.width), row, c); };
    probes_[i] = static_cast<float>((at(0) + at(1) + at(2)) / 3);
  }
  return band;
}

void Survey::check_alpha(const Image& row) const {
  std::vector<float> alpha(extent.width);
  load_pixels(row, 0, 0, extent.width, {nullptr, nullptr, nullptr, alpha.data()});
  const auto count_above = [&](float level) {
    return std::ranges::count_if(alpha, [=](float a) { return a > level; });
  };
  if (!saw_coverage_ && count_above(0) > 0) saw_coverage_ = true;
  if (guess_ == AlphaGuess::opaque && count_above(0.999F) < extent.width) throw WrongAlphaGuess();
  if (guess_ != AlphaGuess::covers_all_light || count_above(0) == extent.width) return;

  std::vector<float> light(extent.width);
  for (int c = 0; c < 3; ++c) {
    Planes planes{};
    planes[c] = light.data();
    load_pixels(row, 0, 0, extent.width, planes);
    for (int x = 0; x < extent.width; ++x) {
      if (alpha[x] <= 0 && light[x] > visible_light) throw WrongAlphaGuess();
    }
  }
}

std::optional<double> Survey::typical_stops() const {
  std::vector<WeightedStops> samples;
  for (const float probe : probes_) samples.push_back({std::log2(probe), 1});
  return trimmed_mean(samples, 0.1);
}

std::int64_t Survey::non_finite_samples() const {
  return std::accumulate(non_finite_in_row_.begin(), non_finite_in_row_.end(), std::int64_t{0});
}

}  // namespace tonemill
