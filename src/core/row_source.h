#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "core/image.h"

namespace tonemill {

/// An image that is produced a band of rows at a time, in any order, by any number of threads at once.
class RowSource {
 public:
  RowSource(Extent extent, int channel_count, Sample sample, int band_rows)
      : extent(extent), channel_count(channel_count), sample(sample), band_rows(band_rows) {}
  virtual ~RowSource() = default;

  [[nodiscard]] virtual Image read(int y, int count) const = 0;

  /// The whole image, its bands read in parallel.
  [[nodiscard]] virtual Image read_all() const;

  /// Then `read_all` copies nothing.
  [[nodiscard]] virtual bool is_in_memory() const { return false; }

  /// Halves or floats: the smaller that loses nothing.
  [[nodiscard]] Sample float_sample() const { return sample == Sample::f16 ? sample : Sample::f32; }

  const Extent extent;
  const int channel_count;
  /// How its numbers are stored, or floats if that varies.
  const Sample sample;
  /// Reading is cheapest in bands of this height, counted from the top.
  const int band_rows;
};

using Source = std::shared_ptr<const RowSource>;
using Sources = std::vector<Source>;

inline constexpr int default_band_rows = 16;

Source source_of(const Image& image);

/// A window of `size` on `source`, whose top left corner lies at (x, y) in it. The rest is zero.
Source windowed(const Source& source, std::int64_t x, std::int64_t y, Extent size);

/// Read between its pixels, as a sampler does, so that it has this size.
Source stretched(const Source& source, Extent size);

/// Images of one size with their rows dealt out in turn: a picture with one sample from each.
Source interleave_rows(const Sources& samples);

}  // namespace tonemill
