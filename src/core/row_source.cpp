#include "core/row_source.h"

#include <algorithm>
#include <functional>
#include <span>

#include "core/parallel.h"
#include "core/samples.h"

namespace tonemill {
namespace {

template <class Things, class SampleOf>
Sample common_sample(const Things& things, const SampleOf& sample_of) {
  const auto [least, most] = std::ranges::minmax(things, {}, sample_of);
  return std::invoke(sample_of, least) == std::invoke(sample_of, most) ? std::invoke(sample_of, most)
                                                                       : Sample::f32;
}

class MemorySource : public RowSource {
 public:
  explicit MemorySource(const Image& image)
      : RowSource(image.extent, image.channel_count,
                  common_sample(std::span(image.channels).first(image.channel_count), &Channel::sample),
                  default_band_rows),
        image_(image) {}

  [[nodiscard]] Image read(int y, int count) const override { return image_.rows(y, count); }
  [[nodiscard]] Image read_all() const override { return image_; }
  [[nodiscard]] bool is_in_memory() const override { return true; }

 private:
  Image image_;
};

class WindowSource : public RowSource {
 public:
  WindowSource(const Source& source, std::int64_t x, std::int64_t y, Extent size)
      // Bands that straddle the source's decode its edge chunks twice, so make them taller.
      : RowSource(size, source->channel_count, source->sample,
                  source->band_rows * (y % source->band_rows == 0 ? 1 : 4)),
        source_(source),
        x_(x),
        y_(y) {}

  [[nodiscard]] Image read(int y, int count) const override {
    const Span columns = overlap(x_, source_->extent.width, 0, extent.width);
    const Span rows = overlap(y_, source_->extent.height, y, count);
    const Extent shared{columns.count, rows.count};
    const auto inside = [&] {
      const Image band = source_->read(static_cast<int>(rows.first - y_), rows.count);
      return band.crop(static_cast<int>(columns.first - x_), 0, shared);
    };
    if (shared == Extent{extent.width, count}) return inside();
    Image padded = Image::planar({extent.width, count}, channel_count, float_sample());
    clear_pixels(padded);
    if (shared.width > 0 && shared.height > 0) {
      copy_pixels(inside(), padded.crop(columns.first, rows.first - y, shared));
    }
    return padded;
  }

 private:
  struct Span {
    int first;
    int count;
  };

  static Span overlap(std::int64_t start, int length, int window_start, int window_length) {
    const auto inside = [&](std::int64_t at) {
      return static_cast<int>(std::clamp<std::int64_t>(at, window_start, window_start + window_length));
    };
    return {inside(start), inside(start + length) - inside(start)};
  }

  Source source_;
  std::int64_t x_;
  std::int64_t y_;
};

class InterleavedSource : public RowSource {
 public:
  InterleavedSource(const Sources& samples, int count)
      : RowSource(checked_extent(samples[0]->extent.width, std::int64_t{samples[0]->extent.height} * count),
                  samples[0]->channel_count, common_sample(samples, &RowSource::sample),
                  samples[0]->band_rows * count),
        samples_(samples) {}

  [[nodiscard]] Image read(int y, int count) const override {
    const int n = static_cast<int>(samples_.size());
    const int first = y / n;
    const int rows = (y + count - 1) / n + 1 - first;
    const Image dealt = Image::planar({extent.width, rows * n}, channel_count, float_sample());
    for (int i = 0; i < n; ++i) {
      const Image band = samples_[i]->read(first, rows);
      for (int row = 0; row < rows; ++row) copy_pixels(band.rows(row, 1), dealt.rows(row * n + i, 1));
    }
    return dealt.rows(y - first * n, count);
  }

 private:
  Sources samples_;
};

class StretchedSource : public RowSource {
 public:
  StretchedSource(const Image& whole, Extent size)
      : RowSource(size, whole.channel_count, Sample::f32, default_band_rows), whole_(whole) {
    for (int x = 0; x < size.width; ++x) columns_.push_back(between(x, size.width, whole.extent.width));
  }

  [[nodiscard]] Image read(int y, int count) const override {
    Image band = Image::planar({extent.width, count}, channel_count);
    const Image pair = Image::planar({whole_.extent.width, 2}, channel_count);
    for (int row = 0; row < count; ++row) {
      const Between down = between(y + row, extent.height, whole_.extent.height);
      copy_pixels(whole_.rows(down.first, 1), pair.rows(0, 1));
      copy_pixels(whole_.rows(down.second, 1), pair.rows(1, 1));
      for (int c = 0; c < channel_count; ++c) {
        auto* line = pair.channels[c].at<float>(0, 0);
        const float* below = pair.channels[c].at<float>(0, 1);
        for (int x = 0; x < pair.extent.width; ++x) line[x] += down.share * (below[x] - line[x]);
        std::ranges::transform(columns_, band.channels[c].at<float>(0, row), [&](const Between& across) {
          return line[across.first] + across.share * (line[across.second] - line[across.first]);
        });
      }
    }
    return band;
  }

 private:
  struct Between {
    int first, second;
    float share;
  };

  static Between between(int index, int count, int stored_count) {
    const double place = std::clamp((index + 0.5) * stored_count / count - 0.5, 0.0, stored_count - 1.0);
    const int first = static_cast<int>(place);
    return {first, std::min(first + 1, stored_count - 1), static_cast<float>(place - first)};
  }

  Image whole_;
  std::vector<Between> columns_;
};

}  // namespace

Source stretched(const Source& source, Extent size) {
  return source->extent == size ? source : std::make_shared<StretchedSource>(source->read_all(), size);
}

Image RowSource::read_all() const {
  Image whole = Image::planar(extent, channel_count, float_sample());
  for_each_band(extent.height, band_rows,
                [&](int y, int count) { copy_pixels(read(y, count), whole.rows(y, count)); });
  return whole;
}

Source source_of(const Image& image) { return std::make_shared<MemorySource>(image); }

Source windowed(const Source& source, std::int64_t x, std::int64_t y, Extent size) {
  if (x == 0 && y == 0 && size == source->extent) return source;
  return std::make_shared<WindowSource>(source, x, y, size);
}

Source interleave_rows(const Sources& samples) {
  return std::make_shared<InterleavedSource>(samples, static_cast<int>(samples.size()));
}

}  // namespace tonemill
