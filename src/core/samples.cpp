#include "core/samples.h"

#include <algorithm>
#include <cstring>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/samples.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tonemill::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::ScalableTag<float>;
using Vector = hn::Vec<Floats>;
constexpr Floats floats;
constexpr int lanes = hn::MaxLanes(floats);

// Highway's emulation, on targets without F16C, turns infinity and NaN into finite numbers.
constexpr bool converts_halves = HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2;

bool is_interleaved(const Image& image, const Planes& planes) {
  return image.is_interleaved() && image.channel_count >= 3 && planes[0] != nullptr && planes[1] != nullptr &&
         planes[2] != nullptr;
}

template <class T, class Narrow>
HWY_INLINE Vector widen(Narrow stored) {
  if constexpr (std::is_same_v<T, float>) {
    return stored;
  } else if constexpr (std::is_same_v<T, hwy::float16_t>) {
    return hn::PromoteTo(floats, hn::BitCast(hn::Rebind<hwy::float16_t, Floats>(), stored));
  } else {
    const Vector code = hn::ConvertTo(floats, hn::PromoteTo(hn::RebindToSigned<Floats>(), stored));
    return hn::Div(code, hn::Set(floats, std::numeric_limits<T>::max()));
  }
}

template <class T>
HWY_INLINE auto narrow(const float* from) {
  const Vector value = hn::LoadU(floats, from);
  if constexpr (std::is_same_v<T, float>) {
    return value;
  } else {
    // The demotion saturates below zero.
    const Vector unit = hn::Min(hn::Set(floats, 1), value);
    const Vector code = hn::Mul(unit, hn::Set(floats, std::numeric_limits<T>::max()));
    return hn::DemoteTo(hn::Rebind<T, Floats>(), hn::NearestInt(code));
  }
}

template <class T, class Stored = T>
void load_interleaved(const Image& image, int x, int y, int count, Planes planes) {
  const hn::Rebind<Stored, Floats> stored;
  const Stored* from = image.channels[0].at<Stored>(x, y);
  const int channel_count = image.channel_count;
  hn::Vec<decltype(stored)> r, g, b, a;
  for (int i = 0; i < count; i += lanes, from += std::ptrdiff_t{lanes} * channel_count) {
    if (channel_count == 3) {
      hn::LoadInterleaved3(stored, from, r, g, b);
    } else {
      hn::LoadInterleaved4(stored, from, r, g, b, a);
      if (planes[3] != nullptr) hn::StoreU(widen<T>(a), floats, planes[3] + i);
    }
    hn::StoreU(widen<T>(r), floats, planes[0] + i);
    hn::StoreU(widen<T>(g), floats, planes[1] + i);
    hn::StoreU(widen<T>(b), floats, planes[2] + i);
  }
}

template <class T>
void store_interleaved(const Image& image, int x, int y, int count, Planes planes) {
  const hn::Rebind<T, Floats> stored;
  T* to = image.channels[0].at<T>(x, y);
  const int channel_count = image.channel_count;
  for (int i = 0; i < count; i += lanes, to += std::ptrdiff_t{lanes} * channel_count) {
    const auto r = narrow<T>(planes[0] + i);
    const auto g = narrow<T>(planes[1] + i);
    const auto b = narrow<T>(planes[2] + i);
    if (channel_count == 3) {
      hn::StoreInterleaved3(r, g, b, stored, to);
    } else {
      hn::StoreInterleaved4(r, g, b, narrow<T>(planes[3] + i), stored, to);
    }
  }
}

#if HWY_TARGET != HWY_SCALAR
/// 8-bit RGB, the usual output. Building each pixel in a 32-bit lane is twice as fast as narrowing the
/// channels first.
int store_rgb_bytes(std::uint8_t* to, int count, Planes planes) {
  const hn::Repartition<std::uint8_t, Floats> bytes;
  alignas(16) constexpr std::array<std::uint8_t, 16> order{0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14};
  const auto code = [&](int c, int i) HWY_ATTR {
    const Vector unit =
        hn::Min(hn::Max(hn::LoadU(floats, planes[c] + i), hn::Zero(floats)), hn::Set(floats, 1));
    // Adding 2^23 rounds to a whole number, and leaves it in the low bits.
    return hn::BitCast(hn::RebindToUnsigned<Floats>(),
                       hn::Add(hn::Mul(unit, hn::Set(floats, 255)), hn::Set(floats, 0x1p23F)));
  };
  int i = 0;
  for (; i + lanes <= count; i += lanes) {
    const auto pixels = hn::Or3(code(0, i), hn::ShiftLeft<8>(code(1, i)), hn::ShiftLeft<16>(code(2, i)));
    HWY_ALIGN std::array<std::uint8_t, sizeof(Vector)> packed;
    hn::Store(hn::TableLookupBytes(hn::BitCast(bytes, pixels), hn::LoadDup128(bytes, order.data())), bytes,
              packed.data());
    for (std::size_t at = 0; at < packed.size(); at += 16, to += 12) std::memcpy(to, &packed[at], 12);
  }
  return i;
}
#endif

// Each of the next four moves as many pixels as it has a fast way for, and returns how many.

int load_together(const Image& image, int x, int y, int count, const Planes& planes) {
  if (!is_interleaved(image, planes)) return 0;
  count -= count % lanes;
  switch (image.channels[0].sample) {
  case Sample::u8: load_interleaved<std::uint8_t>(image, x, y, count, planes); return count;
  case Sample::u16: load_interleaved<std::uint16_t>(image, x, y, count, planes); return count;
  case Sample::f32: load_interleaved<float>(image, x, y, count, planes); return count;
  case Sample::f16:
    if (!converts_halves) return 0;
    load_interleaved<hwy::float16_t, std::uint16_t>(image, x, y, count, planes);
    return count;
  default: return 0;
  }
}

int store_together(const Image& image, int x, int y, int count, const Planes& planes) {
  if (!is_interleaved(image, planes)) return 0;
  count -= count % lanes;
#if HWY_TARGET != HWY_SCALAR
  if (image.channels[0].sample == Sample::u8 && image.channel_count == 3) {
    return store_rgb_bytes(image.channels[0].at<std::uint8_t>(x, y), count, planes);
  }
#endif
  switch (image.channels[0].sample) {
  case Sample::u8: store_interleaved<std::uint8_t>(image, x, y, count, planes); return count;
  case Sample::u16: store_interleaved<std::uint16_t>(image, x, y, count, planes); return count;
  case Sample::f32: store_interleaved<float>(image, x, y, count, planes); return count;
  default: return 0;
  }
}

int load_channel(const Channel& channel, int x, int y, int count, float* plane) {
  if (channel.pixel_stride_bytes != size_of(channel.sample)) return 0;
  if (channel.sample == Sample::f32) {
    std::memcpy(plane, channel.at(x, y), count * sizeof(float));
    return count;
  }
  if (channel.sample != Sample::f16 || !converts_halves) return 0;
  const auto* from = channel.at<std::uint16_t>(x, y);
  count -= count % lanes;
  for (int i = 0; i < count; i += lanes) {
    const auto halves = hn::LoadU(hn::Rebind<std::uint16_t, Floats>(), from + i);
    hn::StoreU(widen<hwy::float16_t>(halves), floats, plane + i);
  }
  return count;
}

int store_channel(const Channel& channel, int x, int y, int count, const float* plane) {
  if (channel.sample != Sample::f32 || channel.pixel_stride_bytes != sizeof(float)) return 0;
  std::memcpy(channel.at(x, y), plane, count * sizeof(float));
  return count;
}

}  // namespace

void load_run(const Image& image, int x, int y, int count, const Planes& planes) {
  const int together = load_together(image, x, y, count, planes);
  for (int c = 0; c < image.channel_count; ++c) {
    if (planes[c] == nullptr) continue;
    const int done = together > 0 ? together : load_channel(image.channels[c], x, y, count, planes[c]);
    for (int i = done; i < count; ++i) planes[c][i] = static_cast<float>(image.get(x + i, y, c));
  }
}

void store_run(const Image& image, int x, int y, int count, const Planes& planes) {
  const int together = store_together(image, x, y, count, planes);
  for (int c = 0; c < image.channel_count; ++c) {
    if (planes[c] == nullptr) continue;
    const int done = together > 0 ? together : store_channel(image.channels[c], x, y, count, planes[c]);
    for (int i = done; i < count; ++i) image.set(x + i, y, c, planes[c][i]);
  }
}

bool check_floats(const float* samples, int count, float fourth_floor) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  HWY_ALIGN std::array<float, std::max(lanes, 4)> floors{};
  for (std::size_t i = 0; i < floors.size(); ++i) floors[i] = i % 4 == 3 ? fourth_floor : -infinity;
  const Vector low = hn::Load(floats, floors.data());
  auto within = hn::FirstN(floats, lanes);
  int i = 0;
  for (; lanes % 4 == 0 && i + lanes <= count; i += lanes) {
    const Vector value = hn::LoadU(floats, samples + i);
    within = hn::And(within, hn::And(hn::Gt(value, low), hn::Lt(value, hn::Set(floats, infinity))));
  }
  bool are_within = hn::AllTrue(floats, within);
  for (float value = 0; are_within && i < count; ++i) {
    std::memcpy(&value, samples + i, sizeof value);
    are_within = value > floors[i % 4] && value < infinity;
  }
  return are_within;
}

}  // namespace tonemill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tonemill {

HWY_EXPORT(load_run);
HWY_EXPORT(store_run);
HWY_EXPORT(check_floats);

bool are_finite(const float* samples, int count, float fourth_floor) {
  return HWY_DYNAMIC_DISPATCH(check_floats)(samples, count, fourth_floor);
}

void load_pixels(const Image& image, int x, int y, int count, const Planes& planes) {
  HWY_DYNAMIC_DISPATCH(load_run)(image, x, y, count, planes);
}

void store_pixels(const Image& image, int x, int y, int count, const Planes& planes) {
  HWY_DYNAMIC_DISPATCH(store_run)(image, x, y, count, planes);
}

namespace {

template <std::size_t Size>
void copy_samples(const Channel& from, const Channel& to, int y, int width) {
  const std::byte* in = from.at(0, y);
  std::byte* out = to.at(0, y);
  const std::ptrdiff_t in_stride = from.pixel_stride_bytes;
  const std::ptrdiff_t out_stride = to.pixel_stride_bytes;
  if (in_stride == Size && out_stride == Size) return void(std::memcpy(out, in, Size * width));
  for (std::ptrdiff_t x = 0; x < width; ++x) std::memcpy(out + x * out_stride, in + x * in_stride, Size);
}

/// Where no conversion is needed, so that NaN and infinity in halves survive.
bool copy_planes_unchanged(const Image& from, const Image& to) {
  if (from.channel_count < to.channel_count) return false;
  for (int c = 0; c < to.channel_count; ++c) {
    if (from.channels[c].sample != to.channels[c].sample) return false;
  }
  constexpr std::array by_sample{copy_samples<1>, copy_samples<2>, copy_samples<2>, copy_samples<4>,
                                 copy_samples<8>};
  for (int y = 0; y < to.extent.height; ++y) {
    for (int c = 0; c < to.channel_count; ++c)
      by_sample[static_cast<int>(to.channels[c].sample)](from.channels[c], to.channels[c], y,
                                                         to.extent.width);
  }
  return true;
}

}  // namespace

void copy_pixels(const Image& from, const Image& to) {
  if (copy_planes_unchanged(from, to)) return;
  constexpr int run = 512;
  std::array<std::array<float, run>, max_channels> buffer{};
  const Planes planes{buffer[0].data(), buffer[1].data(), buffer[2].data(), buffer[3].data()};
  for (int y = 0; y < to.extent.height; ++y) {
    for (int x = 0; x < to.extent.width; x += run) {
      const int count = std::min(run, to.extent.width - x);
      load_pixels(from, x, y, count, planes);
      store_pixels(to, x, y, count, planes);
    }
  }
}

void clear_pixels(const Image& image) {
  std::array<std::byte, size_of(Sample::f64)> zero{};
  Image black = image;
  for (Channel& channel : black.channels) channel = {zero.data(), channel.sample};
  copy_pixels(black, image);
}

}  // namespace tonemill
#endif
