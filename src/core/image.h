#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

namespace tonemill {

struct Extent {
  int width = 0;
  int height = 0;

  bool operator==(const Extent&) const = default;
};

inline constexpr std::int64_t max_image_side = 131072;
inline constexpr std::int64_t max_image_pixels = std::int64_t{1} << 31;

/// A size stated by a file, refused if it is empty or past the limits.
Extent checked_extent(std::int64_t width, std::int64_t height);

/// How one number is stored. The integer kinds stand for 0 to 1.
enum class Sample : std::uint8_t { u8, u16, f16, f32, f64 };

constexpr std::ptrdiff_t size_of(Sample sample) {
  return std::array<std::ptrdiff_t, 5>{1, 2, 2, 4, 8}[static_cast<std::size_t>(sample)];
}

struct Channel {
  std::byte* data = nullptr;
  Sample sample = Sample::f32;
  std::ptrdiff_t pixel_stride_bytes = 0;
  std::ptrdiff_t row_stride_bytes = 0;

  template <class T = std::byte>
  [[nodiscard]] T* at(int x, int y) const {
    return reinterpret_cast<T*>(data + x * pixel_stride_bytes + y * row_stride_bytes);
  }
};

inline constexpr int max_channels = 4;
inline constexpr int alpha_channel = 3;

enum class Alpha { none, premultiplied, straight };

/// A view of pixels in any layout. Copies share the pixels, and keep them alive if `owner` is set.
struct Image {
  Extent extent;
  int channel_count = 0;
  std::array<Channel, max_channels> channels;
  std::shared_ptr<void> owner;

  /// Uninitialised, with each row aligned and padded for whole vectors.
  static Image planar(Extent extent, int channel_count, Sample sample = Sample::f32);
  /// Uninitialised, with no padding.
  static Image interleaved(Extent extent, int channel_count, Sample sample);
  /// A view of the caller's unpadded pixels.
  static Image interleaved(Extent extent, int channel_count, Sample sample, void* data);

  /// Whether each row is one run of samples, pixel after pixel.
  [[nodiscard]] bool is_interleaved() const;

  [[nodiscard]] Image crop(int x, int y, Extent size) const;
  [[nodiscard]] Image rows(int y, int count) const { return crop(0, y, {extent.width, count}); }

  // One sample at a time. core/samples.h moves runs of them.
  [[nodiscard]] double get(int x, int y, int channel) const;
  void set(int x, int y, int channel, double value) const;
};

}  // namespace tonemill
