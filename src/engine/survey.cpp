#include "engine/survey.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <type_traits>

#include "core/parallel.h"
#include "core/samples.h"

namespace tonemill {
namespace {

constexpr int most_probes_a_side = 32;

int probe_place(int probe, int probes, int size) {
  return static_cast<int>((2LL * probe + 1) * size / (2LL * probes));
}

/// Among `count` samples. A stride known at compile time lets the loops vectorise.
template <class Bits, class Stride>
int count_all_set(const std::byte* first, Stride stride_bytes, int count, Bits mask) {
  const auto is_set = [&](int x) -> Bits {
    Bits bits = 0;
    std::memcpy(&bits, first + x * stride_bytes, sizeof bits);
    return (bits & mask) == mask ? mask : 0;
  };
  Bits any = 0;  // Nearly every row has none, and this is quicker than counting.
  for (int x = 0; x < count; ++x) any |= is_set(x);
  int found = 0;
  for (int x = 0; any != 0 && x < count; ++x) found += is_set(x) != 0 ? 1 : 0;
  return found;
}

int count_non_finite(const Channel& channel, int y, int count) {
  const auto with_exponent = [&](auto mask) {
    constexpr std::integral_constant<std::ptrdiff_t, sizeof mask> packed;
    if (channel.pixel_stride_bytes == packed) return count_all_set(channel.at(0, y), packed, count, mask);
    return count_all_set(channel.at(0, y), channel.pixel_stride_bytes, count, mask);
  };
  if (channel.sample == Sample::f16) return with_exponent(std::uint16_t{0x7C00});
  if (channel.sample == Sample::f32) return with_exponent(std::uint32_t{0x7F800000});
  return channel.sample == Sample::f64 ? with_exponent(std::uint64_t{0x7FF} << 52) : 0;
}

int non_finite_colours_in_row(const Image& band, int y) {
  if (band.is_interleaved()) {  // Then one quick pass over the whole row nearly always settles it.
    Channel all = band.channels[0];
    all.pixel_stride_bytes = size_of(all.sample);
    if (count_non_finite(all, y, band.extent.width * band.channel_count) == 0) return 0;
  }
  int count = 0;
  for (int c = 0; c < 3; ++c) count += count_non_finite(band.channels[c], y, band.extent.width);
  return count;
}

bool is_opaque(const Image& band) {
  const int width = band.extent.width;
  const Image row = Image::planar({width, 1}, max_channels);
  Planes planes{};  // Interleaved samples are quick to load only together.
  for (int c = band.is_interleaved() ? 0 : alpha_channel; c < max_channels; ++c)
    planes[c] = row.channels[c].at<float>(0, 0);
  const float* alpha = planes[alpha_channel];
  for (int y = 0; y < band.extent.height; ++y) {
    load_pixels(band, 0, y, width, planes);
    if (std::count_if(alpha, alpha + width, [](float a) { return a > opaque_alpha; }) < width) return false;
  }
  return true;
}

/// One quick pass that nearly always settles a band in the layout that callers' own buffers have.
bool is_plainly_sound(const Image& band, bool must_be_opaque) {
  if (band.channels[0].sample != Sample::f32 || !band.is_interleaved()) return false;
  const float alpha_floor = must_be_opaque ? opaque_alpha : -std::numeric_limits<float>::infinity();
  for (int y = 0; y < band.extent.height; ++y) {
    if (!are_finite(band.channels[0].at<float>(0, y), band.extent.width * band.channel_count, alpha_floor))
      return false;
  }
  return true;
}

/// To an eighth of a stop, by the floats' top bits, which spares a small picture a sort and its logarithms.
Brightnesses brightnesses_of(const std::vector<std::atomic<float>>& probes) {
  constexpr int dropped_bits = 20;
  std::array<std::uint16_t, std::size_t{1} << (31 - dropped_bits)> counts{};
  std::uint32_t first = counts.size();
  std::uint32_t last = 0;
  for (const float probe : probes) {
    if (!(probe > 0 && std::isfinite(probe))) continue;
    const std::uint32_t bin = std::bit_cast<std::uint32_t>(probe) >> dropped_bits;
    ++counts[bin];
    first = std::min(first, bin);
    last = std::max(last, bin);
  }
  std::vector<WeightedStops> samples;
  for (std::uint32_t bin = first; bin <= last; ++bin) {
    const auto middle = std::bit_cast<float>((2 * bin + 1) << (dropped_bits - 1));
    if (counts[bin] > 0) samples.push_back({std::log2(middle), 1.0 * counts[bin]});
  }
  return Brightnesses(std::move(samples));
}

}  // namespace

Survey::Survey(Source source, Expects expects)
    : RowSource(source->extent, source->channel_count, source->sample, source->band_rows),
      source_(std::move(source)),
      expects_(expects),
      grid_{std::min((extent.width + 1) / 2, most_probes_a_side),
            std::min((extent.height + 1) / 2, most_probes_a_side)},
      non_finite_in_row_(extent.height),
      probes_(std::size_t{1} * grid_.width * grid_.height) {}

Findings Survey::of_all(const Source& source) {
  const Survey survey(source, Expects::any_alpha);
  for_each_band(source->extent.height, source->band_rows,
                [&](int y, int count) { survey.look_at(source->read(y, count), y); });
  return survey.findings();
}

Image Survey::read(int y, int count) const {
  Image band = source_->read(y, count);
  look_at(band, y);
  return band;
}

Image Survey::read_all() const {
  if (!source_->is_in_memory()) return RowSource::read_all();
  Image whole = source_->read_all();
  for_each_band(extent.height, band_rows, [&](int y, int count) { look_at(whole.rows(y, count), y); });
  return whole;
}

void Survey::look_at(const Image& band, int y) const {
  const bool may_be_opaque = channel_count > alpha_channel && is_opaque_;
  const bool is_sound = is_plainly_sound(band, may_be_opaque);
  if (may_be_opaque && !is_sound && !is_opaque(band)) is_opaque_ = false;
  if (expects_ == Expects::opaque && !is_opaque_) throw NotOpaque();
  for (int row = 0; !is_sound && row < band.extent.height; ++row)
    non_finite_in_row_[y + row] = non_finite_colours_in_row(band, row);
  for (int down = 0; down < grid_.height; ++down) {
    const int row = probe_place(down, grid_.height, extent.height) - y;
    if (row < 0 || row >= band.extent.height) continue;
    for (int across = 0; across < grid_.width; ++across) {
      const int x = probe_place(across, grid_.width, extent.width);
      const auto at = [&](int c) { return band.get(x, row, c); };
      probes_[down * grid_.width + across].store(static_cast<float>((at(0) + at(1) + at(2)) / 3),
                                                 std::memory_order_relaxed);
    }
  }
}

Findings Survey::findings() const {
  return {std::accumulate(non_finite_in_row_.begin(), non_finite_in_row_.end(), std::int64_t{0}),
          brightnesses_of(probes_), is_opaque_};
}

}  // namespace tonemill
