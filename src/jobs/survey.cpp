#include "jobs/survey.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "core/parallel.h"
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
  int count = 0;
  const auto scan = [&](auto stride) {
    for (int x = 0; x < width; ++x) {
      Bits bits = 0;
      std::memcpy(&bits, channel.at(0, y) + x * stride, sizeof bits);
      count += (bits & mask) == mask ? 1 : 0;
    }
  };
  // A stride known at compile time lets the usual layout vectorise.
  constexpr std::integral_constant<std::ptrdiff_t, sizeof(Bits)> packed;
  channel.pixel_stride_bytes == packed ? scan(packed) : scan(channel.pixel_stride_bytes);
  return count;
}

int count_non_finite(const Channel& channel, int y, int width) {
  if (channel.sample == Sample::f16) return count_all_set<std::uint16_t>(channel, y, width, 0x7C00);
  return channel.sample == Sample::f32 ? count_all_set<std::uint32_t>(channel, y, width, 0x7F800000) : 0;
}

}  // namespace

Survey::Survey(Source source, AlphaGuess guess)
    : RowSource(source->extent, source->channel_count, source->band_rows),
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

bool alpha_is_worth_keeping(const ImageFile& image) {
  const auto holds = [&](AlphaGuess guess) {
    const Survey survey(image.picture(), guess);
    try {
      for_each_band(survey.extent.height, survey.band_rows,
                    [&](int y, int count) { std::ignore = survey.read(y, count); });
    } catch (const WrongAlphaGuess&) {
      return false;
    }
    return survey.saw_coverage();
  };
  return image.alpha != Alpha::none && !holds(AlphaGuess::opaque) &&
         holds(image.alpha == Alpha::premultiplied ? AlphaGuess::covers_all_light : AlphaGuess::none);
}

std::int64_t Survey::non_finite_samples() const {
  return std::accumulate(non_finite_in_row_.begin(), non_finite_in_row_.end(), std::int64_t{0});
}

}  // namespace tonemill
