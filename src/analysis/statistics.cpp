#include "analysis/statistics.h"

#include <cmath>
#include <limits>

#include "core/parallel.h"
#include "core/samples.h"

namespace tonemill {
namespace {

struct Totals {
  std::array<double, 3> sums{};
  std::array<std::int64_t, 3> counts{};
  double lowest = std::numeric_limits<double>::infinity();
  double highest = -lowest;
  std::int64_t negative = 0;

  void add(int channel, float sample) {
    if (!std::isfinite(sample)) return;
    sums[channel] += sample;
    ++counts[channel];
    lowest = std::min<double>(lowest, sample);
    highest = std::max<double>(highest, sample);
    negative += sample < 0 ? 1 : 0;
  }

  void add(const Totals& other) {
    for (int c = 0; c < 3; ++c) {
      sums[c] += other.sums[c];
      counts[c] += other.counts[c];
    }
    lowest = std::min(lowest, other.lowest);
    highest = std::max(highest, other.highest);
    negative += other.negative;
  }
};

Totals totals_of(const Image& band) {
  const Image floats = Image::planar(band.extent, 3);
  copy_pixels(band, floats);
  Totals totals;
  for (int y = 0; y < band.extent.height; ++y) {
    for (int c = 0; c < 3; ++c) {
      for (const float sample : std::span(floats.channels[c].at<float>(0, y), band.extent.width))
        totals.add(c, sample);
    }
  }
  return totals;
}

}  // namespace

Statistics measure(const RowSource& source) {
  Totals all;
  stream_bands(source.extent.height, source.band_rows, [&](int y, int count) -> InOrder {
    return [&all, band = totals_of(source.read(y, count))] { all.add(band); };
  });
  Statistics result{.negative = all.negative};
  for (int c = 0; c < 3; ++c) {
    if (all.counts[c] > 0) result.mean[c] = all.sums[c] / static_cast<double>(all.counts[c]);
    result.non_finite += std::int64_t{source.extent.width} * source.extent.height - all.counts[c];
  }
  if (all.lowest <= all.highest) {
    result.lowest = all.lowest;
    result.highest = all.highest;
  }
  return result;
}

}  // namespace tonemill
