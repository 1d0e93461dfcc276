#include "decoder.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "formats/jpeg_xr_reply.h"

// It defines min, max and many other short macros, so it comes last.
#include <JXRGlue.h>

namespace tonemill {
namespace {

[[noreturn]] void give_up(const std::string& cause) {
  std::fputs(cause.c_str(), stderr);
  std::exit(EXIT_FAILURE);
}

void check(ERR status) {
  if (Failed(status))
    give_up("the file is damaged: the JPEG XR decoder gave error " + std::to_string(status));
}

Sample sample_of(const PKPixelInfo& info) {
  const bool is_rgb_or_grey = info.cfColorFormat == CF_RGB || info.cfColorFormat == Y_ONLY;
  if (is_rgb_or_grey && info.cbitUnit <= 32 * max_channels) {
    if (info.bdBitDepth == BD_8) return Sample::u8;
    if (info.bdBitDepth == BD_16 || info.bdBitDepth == BD_10) return Sample::u16;
    if (info.bdBitDepth == BD_16F) return Sample::f16;
    if (info.bdBitDepth == BD_32F) return Sample::f32;
  }
  give_up("unsupported JPEG XR pixel format: it is not RGB or grey of 8, 10 or 16 bits, half or float");
}

std::string standard_input() {
  std::string bytes;
  std::vector<char> piece(std::size_t{1} << 16);
  while (const std::size_t count = std::fread(piece.data(), 1, piece.size(), stdin))
    bytes.append(piece.data(), count);
  return bytes;
}

/// In place, from the right, since each word of red, green and blue becomes three 16-bit codes.
void spread_ten_bits(U8* row, std::ptrdiff_t width) {
  for (std::ptrdiff_t x = width - 1; x >= 0; --x) {
    std::uint32_t word = 0;
    std::memcpy(&word, row + 4 * x, sizeof word);
    for (std::ptrdiff_t c = 0; c < 3; ++c) {
      const auto code = static_cast<std::uint16_t>(((word >> (20 - 10 * c) & 1023) * 65535 + 511) / 1023);
      std::memcpy(row + 6 * x + 2 * c, &code, sizeof code);
    }
  }
}

/// It frees nothing, since the process ends with it.
void decode(std::string& bytes) {
  WMPStream* stream = nullptr;
  check(CreateWS_Memory(&stream, bytes.data(), bytes.size()));
  PKImageDecode* decoder = nullptr;
  check(PKImageDecode_Create_WMP(&decoder));
  check(decoder->Initialize(decoder, stream));

  PKPixelInfo info{};
  info.pGUIDPixFmt = &decoder->guidPixFormat;
  check(PixelFormatLookup(&info, LOOKUP_FORWARD));
  JpegXrLayout layout{{}, 0, sample_of(info), (info.grBit & PK_pixfmtBGR) != 0, info.bdBitDepth == BD_10};
  layout.channel_count = layout.is_ten_bit ? 3 : static_cast<int>(info.cbitUnit / 8 / size_of(layout.sample));
  if (layout.channel_count > max_channels)
    give_up("unsupported JPEG XR pixel format: it has too many channels");
  auto& [width, height] = layout.extent;
  check(decoder->GetSize(decoder, &width, &height));
  if (width < 1 || height < 1 || width > max_image_side || std::int64_t{width} * height > max_image_pixels)
    give_up("the file is damaged: its picture has an impossible size");

  const std::size_t row_bytes = size_of(layout.sample) * layout.channel_count * width;
  auto* pixels = static_cast<U8*>(std::calloc(height, row_bytes));
  if (pixels == nullptr) give_up("out of memory");
  decoder->WMP.wmiSCP.uAlphaMode = 0;
  const PKRect whole{0, 0, width, height};
  check(decoder->Copy(decoder, &whole, pixels, row_bytes));
  for (int y = 0; layout.is_ten_bit && y < height; ++y) spread_ten_bits(pixels + row_bytes * y, width);
  std::fwrite(pixels, row_bytes, height, stdout);
  std::fwrite(&layout, sizeof layout, 1, stdout);
  if (std::fflush(stdout) != 0) give_up("the JPEG XR decoder could not hand back its pixels");
}

}  // namespace

void decode_jpeg_xr_and_exit() {
  // With no words, and before the system can offer to debug it.
  for (const int fault : {SIGSEGV, SIGFPE, SIGILL, SIGABRT})
    std::signal(fault, [](int) { std::_Exit(EXIT_FAILURE); });
  std::string bytes = standard_input();
  decode(bytes);
  std::_Exit(EXIT_SUCCESS);
}

}  // namespace tonemill
