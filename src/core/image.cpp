#include "core/image.h"

#include <Imath/half.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/fail.h"
#include "core/platform.h"
#include "core/small_float.h"

namespace tonemill {
namespace {

// Views into a file's own buffers need not be aligned.
template <class T>
T load(const std::byte* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

template <class T>
void store(std::byte* at, T value) {
  std::memcpy(at, &value, sizeof value);
}

template <class Code>
Code code_of(double value) {
  // In float, as the vector path does it, so that a pixel's code does not depend on its place in a row.
  const float unit = value > 0 ? static_cast<float>(std::min(value, 1.0)) : 0.0F;
  return static_cast<Code>(std::nearbyint(unit * static_cast<float>(std::numeric_limits<Code>::max())));
}

}  // namespace

Extent checked_extent(std::int64_t width, std::int64_t height) {
  if (width < 1 || height < 1) fail("the image is empty ({} x {})", width, height);
  if (width > max_image_side || height > max_image_side || width * height > max_image_pixels) {
    fail("the image is {} x {}, past the limit of {} a side and {} pixels", width, height, max_image_side,
         max_image_pixels);
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

Image Image::planar(Extent extent, int channel_count, Sample sample) {
  const std::ptrdiff_t row = (extent.width * size_of(sample) + 63) / 64 * 64;
  const std::ptrdiff_t stride = row * channel_count;
  const auto memory = allocate_bytes(stride * extent.height);
  Image image{extent, channel_count, {}, memory};
  for (int c = 0; c < channel_count; ++c) {
    image.channels[c] = {memory.get() + c * row, sample, size_of(sample), stride};
  }
  return image;
}

Image Image::interleaved(Extent extent, int channel_count, Sample sample) {
  const auto memory = allocate_bytes(size_of(sample) * channel_count * extent.width * extent.height);
  Image image = interleaved(extent, channel_count, sample, memory.get());
  image.owner = memory;
  return image;
}

Image Image::interleaved(Extent extent, int channel_count, Sample sample, void* data) {
  const std::ptrdiff_t pixel = size_of(sample) * channel_count;
  Image image{extent, channel_count, {}, nullptr};
  for (int c = 0; c < channel_count; ++c) {
    image.channels[c] = {static_cast<std::byte*>(data) + c * size_of(sample), sample, pixel,
                         pixel * extent.width};
  }
  return image;
}

bool Image::is_interleaved() const {
  const Channel& first = channels[0];
  const std::ptrdiff_t size = size_of(first.sample);
  for (int c = 0; c < channel_count; ++c) {
    const Channel& channel = channels[c];
    if (channel.data != first.data + c * size || channel.sample != first.sample ||
        channel.pixel_stride_bytes != channel_count * size ||
        channel.row_stride_bytes != first.row_stride_bytes)
      return false;
  }
  return true;
}

Image Image::crop(int x, int y, Extent size) const {
  Image part = *this;
  part.extent = size;
  for (int c = 0; c < channel_count; ++c) part.channels[c].data = channels[c].at(x, y);
  return part;
}

double Image::get(int x, int y, int channel) const {
  const std::byte* at = channels[channel].at(x, y);
  switch (channels[channel].sample) {
  case Sample::u8: return load<std::uint8_t>(at) / 255.0;
  case Sample::u16: return load<std::uint16_t>(at) / 65535.0;
  case Sample::f16: return imath_half_to_float(load<std::uint16_t>(at));
  case Sample::f32: return load<float>(at);
  case Sample::f64: break;
  }
  return load<double>(at);
}

void Image::set(int x, int y, int channel, double value) const {
  std::byte* at = channels[channel].at(x, y);
  switch (channels[channel].sample) {
  case Sample::u8: return store(at, code_of<std::uint8_t>(value));
  case Sample::u16: return store(at, code_of<std::uint16_t>(value));
  case Sample::f16:
    return store(at, imath_float_to_half(static_cast<float>(std::clamp(value, -half_max, half_max))));
  case Sample::f32: return store(at, static_cast<float>(value));
  case Sample::f64: return store(at, value);
  }
}

}  // namespace tonemill
