#include "formats/video/planes.h"

#include <algorithm>
#include <cmath>

namespace tonemill {
namespace {

/// Codes for a value's 0 and 1.
struct CodeRange {
  float zero, span;

  static CodeRange of(const PlaneLayout& layout, int plane) {
    const auto step = static_cast<float>(1 << (layout.depth_bits - 8));
    const bool is_chroma = layout.matrix && (plane == 1 || plane == 2);
    if (layout.is_full_range || !layout.matrix || plane == alpha_channel)
      return {is_chroma ? 128 * step : 0, 256 * step - 1};
    return is_chroma ? CodeRange{128 * step, 224 * step} : CodeRange{16 * step, 219 * step};
  }
};

template <class Code>
Code* plane_row(const VideoPlanes& planes, int plane, int y) {
  const auto extent_of = [&](int index) {
    return index % 3 == 0 ? planes.extent : planes.layout.chroma_extent(planes.extent);
  };
  std::ptrdiff_t offset = 0;
  for (int earlier = 0; earlier < plane; ++earlier)
    offset += std::ptrdiff_t{extent_of(earlier).width} * extent_of(earlier).height;
  const auto [width, height] = extent_of(plane);
  return reinterpret_cast<Code*>(planes.memory.get()) + offset +
         std::ptrdiff_t{width} * std::clamp(y, 0, height - 1);
}

float within_unit(float value) { return std::min(std::max(value, 0.0F), 1.0F); }

template <class Code>
class UnpackedPlanes final : public RowSource {
 public:
  explicit UnpackedPlanes(VideoPlanes planes)
      : RowSource(planes.extent, planes.layout.has_alpha ? 4 : 3, Sample::f32, default_band_rows),
        planes_(std::move(planes)) {}

  [[nodiscard]] Image read(int y, int count) const override {
    Image band = Image::planar({extent.width, count}, channel_count);
    std::vector<float> halved(extent.width / 2 + 3);
    for (int row = 0; row < count; ++row) {
      // Y, Cb and Cr go where green, blue and red will be.
      const auto line = [&](int plane) {
        return band.channels[plane < 3 ? (plane + 1) % 3 : plane].at<float>(0, row);
      };
      for (int plane = 0; plane < channel_count; ++plane) {
        if (plane % 3 == 0 || !planes_.layout.halves_chroma_columns) {
          load(plane, y + row, extent.width, line(plane));
        } else {
          load_widened(plane, y + row, halved.data() + 1, line(plane));
        }
      }
      if (planes_.layout.matrix) to_rgb(line(0), line(1), line(2));
    }
    return band;
  }

 private:
  void load(int plane, int y, int width, float* __restrict into) const {
    const PlaneLayout& layout = planes_.layout;
    auto place = static_cast<float>(y);
    if (plane % 3 != 0 && layout.halves_chroma_rows)
      place = place / 2 - (layout.chroma_between_rows ? 0.25F : 0);
    const float top = std::floor(place);
    const Code* above = plane_row<Code>(planes_, plane, static_cast<int>(top));
    const Code* below = plane_row<Code>(planes_, plane, static_cast<int>(std::ceil(place)));
    const auto [zero, span] = CodeRange::of(layout, plane);
    const float share = place - top;
    const float scale = 1 / span;
    for (int x = 0; x < width; ++x) into[x] = ((1 - share) * above[x] + share * below[x] - zero) * scale;
  }

  void load_widened(int plane, int y, float* __restrict halved, float* __restrict into) const {
    const std::ptrdiff_t width = planes_.layout.chroma_extent(extent).width;
    load(plane, y, static_cast<int>(width), halved);
    halved[-1] = halved[0];
    halved[width] = halved[width - 1];
    const float from_left = planes_.layout.chroma_between_columns ? 0.25F : 0;
    const float from_right = 0.5F - from_left;
    for (std::ptrdiff_t x = 0; x < width; ++x) {  // An odd width spills into the row's padding.
      into[2 * x] = halved[x] + from_left * (halved[x - 1] - halved[x]);
      into[2 * x + 1] = halved[x] + from_right * (halved[x + 1] - halved[x]);
    }
  }

  void to_rgb(float* __restrict green, float* __restrict blue, float* __restrict red) const {
    const auto k_r = static_cast<float>(planes_.layout.matrix->red_weight);
    const auto k_b = static_cast<float>(planes_.layout.matrix->blue_weight);
    const float per_green = 1 / (1 - k_r - k_b);
    for (int x = 0, width = extent.width; x < width; ++x) {
      const float Y = green[x];
      const float R = Y + 2 * (1 - k_r) * red[x];
      const float B = Y + 2 * (1 - k_b) * blue[x];
      green[x] = within_unit((Y - k_r * R - k_b * B) * per_green);
      red[x] = within_unit(R);
      blue[x] = within_unit(B);
    }
  }

  VideoPlanes planes_;
};

template <class Code>
void store_codes(const VideoPlanes& planes, int plane, int y, std::span<const float> values) {
  const CodeRange range = CodeRange::of(planes.layout, plane);
  const float rounded_zero = range.zero + 0.5F;
  std::ranges::transform(values, plane_row<Code>(planes, plane, y), [rounded_zero, range](float value) {
    return static_cast<Code>(static_cast<int>(rounded_zero + range.span * value));
  });
}

void narrow_chroma(std::span<const float> sums, float scale, std::span<float> into) {
  if (into.size() == sums.size()) {
    for (std::size_t x = 0; x < into.size(); ++x) into[x] = scale * sums[x];
    return;
  }
  into[0] = scale / 4 * (3 * sums[0] + sums[1]);
  for (std::size_t x = 1; x < into.size(); ++x)
    into[x] = scale / 4 * (sums[2 * x - 1] + 2 * sums[2 * x] + sums[2 * x + 1]);
}

/// Halved chroma lies on the even columns, and between the rows.
template <class Code>
void pack_ycbcr(const VideoPlanes& planes, const Image& rgb, int top) {
  const PlaneLayout& layout = planes.layout;
  const auto k_r = static_cast<float>(layout.matrix->red_weight);
  const auto k_b = static_cast<float>(layout.matrix->blue_weight);
  const int rows_per_chroma = layout.halves_chroma_rows ? 2 : 1;
  const std::size_t width = planes.extent.width;
  std::vector<float> line(width);
  std::vector<float> sums(2 * width);
  const auto channel = [&](int c, int row) {
    auto* values = rgb.channels[c].at<float>(0, std::min(row, rgb.extent.height - 1));
    values[width - 1] = values[rgb.extent.width - 1];  // Within the row's padding.
    return values;
  };
  for (int row = 0; row < (rgb.extent.height + 1) / 2 * 2; ++row) {
    const float *red = channel(0, row), *green = channel(1, row), *blue = channel(2, row);
    for (std::size_t x = 0; x < width; ++x)
      line[x] = k_r * red[x] + (1 - k_r - k_b) * green[x] + k_b * blue[x];
    store_codes<Code>(planes, 0, top + row, line);
    if (layout.has_alpha)
      store_codes<Code>(planes, alpha_channel, top + row, {channel(alpha_channel, row), width});
    for (std::size_t x = 0; x < width; ++x) sums[x] += blue[x] - line[x];
    for (std::size_t x = 0; x < width; ++x) sums[width + x] += red[x] - line[x];
    if ((row + 1) % rows_per_chroma != 0) continue;

    for (int plane = 1; plane < 3; ++plane) {
      const float scale = 0.5F / (1 - (plane == 1 ? k_b : k_r)) / static_cast<float>(rows_per_chroma);
      const std::span<float> chroma(line.data(), layout.chroma_extent(planes.extent).width);
      narrow_chroma({&sums[(plane - 1) * width], width}, scale, chroma);
      store_codes<Code>(planes, plane, (top + row) / rows_per_chroma, chroma);
    }
    std::ranges::fill(sums, 0);
  }
}

}  // namespace

Extent PlaneLayout::chroma_extent(Extent picture) const {
  return {halves_chroma_columns ? (picture.width + 1) / 2 : picture.width,
          halves_chroma_rows ? (picture.height + 1) / 2 : picture.height};
}

std::size_t PlaneLayout::bytes(Extent picture) const {
  const auto area = [](Extent extent) { return std::size_t{1} * extent.width * extent.height; };
  return (depth_bits == 8 ? 1 : 2) * ((has_alpha ? 2 : 1) * area(picture) + 2 * area(chroma_extent(picture)));
}

std::string PlaneLayout::fourcc() const {
  if (depth_bits == 8) return "I420";
  return {'Y', has_alpha ? '4' : '3',
          static_cast<char>((halves_chroma_columns ? 10 : 0) + (halves_chroma_rows ? 1 : 0)),
          static_cast<char>(depth_bits)};
}

VideoPlanes::VideoPlanes(const PlaneLayout& layout, Extent extent)
    : layout(layout), extent(extent), memory(new char[layout.bytes(extent)]) {}

Source VideoPlanes::unpacked() const {
  if (layout.depth_bits == 8) return std::make_shared<UnpackedPlanes<std::uint8_t>>(*this);
  return std::make_shared<UnpackedPlanes<std::uint16_t>>(*this);
}

void VideoPlanes::pack(const Image& rgb, int top) const {
  (layout.depth_bits == 8 ? pack_ycbcr<std::uint8_t> : pack_ycbcr<std::uint16_t>)(*this, rgb, top);
}

}  // namespace tonemill
