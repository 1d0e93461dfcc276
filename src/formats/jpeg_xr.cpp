#include "formats/jpeg_xr.h"

#include <cstring>

#include "core/fail.h"
#include "core/process.h"
#include "formats/byte_reader.h"

// It defines min, max and many other short macros, so it comes last and this file stands alone.
#include <JXRGlue.h>

namespace tonemill {
namespace {

constexpr std::uint16_t image_offset_tag = 0xBCC0;
constexpr std::uint16_t image_bytes_tag = 0xBCC1;

/// The library decodes a file that was cut short without a word.
void check_whole(std::string_view bytes) {
  const ByteReader file(bytes, "");
  ByteReader entries = file.at(file.at(4, "the header").u32(), "the directory");
  std::map<std::uint16_t, std::uint64_t> values;
  for (int count = entries.read<std::uint16_t>(); count > 0; --count) {
    const auto tag = entries.read<std::uint16_t>();
    entries.take(6);
    values[tag] = entries.u32();
  }
  file.at(values[image_offset_tag], "the picture").take(values[image_bytes_tag]);
}

Sample sample_of(const PKPixelInfo& info) {
  if (info.cfColorFormat == CF_RGB || info.cfColorFormat == Y_ONLY) {
    if (info.bdBitDepth == BD_8) return Sample::u8;
    if (info.bdBitDepth == BD_16) return Sample::u16;
    if (info.bdBitDepth == BD_16F) return Sample::f16;
    if (info.bdBitDepth == BD_32F) return Sample::f32;
  }
  fail("unsupported JPEG XR pixel format: it is not RGB or grey of 8 or 16 bits, half or float");
}

void check_jxr(ERR status) {
  if (Failed(status)) fail("the file is damaged: the JPEG XR decoder gave error {}", status);
}

struct DecodedLayout {
  Extent extent;
  int channel_count;
  Sample sample;
  bool is_bgr;
};

/// The pixels, and after them their layout.
std::string decode_jxr(std::string_view bytes) {
  WMPStream* stream = nullptr;
  check_jxr(CreateWS_Memory(&stream, const_cast<char*>(bytes.data()), bytes.size()));
  const std::shared_ptr<WMPStream> stream_owner(stream, [](WMPStream* open) { open->Close(&open); });
  PKImageDecode* decoder = nullptr;
  check_jxr(PKImageDecode_Create_WMP(&decoder));
  const std::shared_ptr<PKImageDecode> decoder_owner(decoder,
                                                     [](PKImageDecode* open) { open->Release(&open); });
  check_jxr(decoder->Initialize(decoder, stream));

  PKPixelInfo info{};
  info.pGUIDPixFmt = &decoder->guidPixFormat;
  check_jxr(PixelFormatLookup(&info, LOOKUP_FORWARD));
  const Sample sample = sample_of(info);
  I32 width = 0;
  I32 height = 0;
  check_jxr(decoder->GetSize(decoder, &width, &height));
  const DecodedLayout layout{checked_extent(width, height),
                             static_cast<int>(info.cbitUnit / 8 / size_of(sample)), sample,
                             (info.grBit & PK_pixfmtBGR) != 0};
  const std::size_t row_bytes = size_of(sample) * layout.channel_count * width;
  std::string decoded(row_bytes * height + sizeof layout, 0);
  decoder->WMP.wmiSCP.uAlphaMode = 0;
  const PKRect whole{0, 0, width, height};
  check_jxr(decoder->Copy(decoder, &whole, reinterpret_cast<U8*>(decoded.data()), row_bytes));
  std::memcpy(&decoded[row_bytes * height], &layout, sizeof layout);
  return decoded;
}

}  // namespace

ImageFile parse_jpeg_xr(std::string_view bytes) {
  check_whole(bytes);
  // The library trusts what it reads, and about one damaged file in ten crashes it.
  std::optional<std::string> reply = run_in_a_copy([&] { return decode_jxr(bytes); });
  if (!reply) fail("the file is damaged: the JPEG XR decoder crashed on it");
  const auto decoded = std::make_shared<std::string>(std::move(*reply));
  const auto [extent, channel_count, sample, is_bgr] =
      ByteReader(*decoded, "")
          .at(decoded->size() - sizeof(DecodedLayout), "the decoder's reply")
          .read<DecodedLayout>();
  if (channel_count < 1 || channel_count > max_channels)
    fail("unsupported JPEG XR pixel format: it has {} channels", channel_count);
  Image pixels = Image::interleaved(extent, channel_count, sample, decoded->data());
  pixels.owner = decoded;
  if (pixels.channel_count == 4) pixels.channel_count = 3;
  if (is_bgr) std::swap(pixels.channels[0], pixels.channels[2]);

  const bool holds_floats = sample == Sample::f16 || sample == Sample::f32;
  ImageFile file =
      image_file_of("JPEG XR", pixels, {.transfer = holds_floats ? Transfer::scrgb : Transfer::srgb});
  file.is_tagged = holds_floats;
  return file;
}

}  // namespace tonemill
