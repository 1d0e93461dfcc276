#include <libdeflate.h>
#include <zlib.h>

#include <bit>
#include <cmath>

#include "core/fail.h"
#include "core/parallel.h"
#include "formats/cicp.h"
#include "formats/deflate.h"
#include "formats/png/png_file.h"

// libpng deflates on one thread, with zlib. Here each band is filtered and deflated alone, as a chunk.

namespace tonemill {
namespace {

/// Big-endian, 32 bits each.
std::string words_of(std::initializer_list<double> numbers) {
  std::string bytes;
  for (const double number : numbers) {
    for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(std::llround(number) >> shift);
  }
  return bytes;
}

std::string bytes_of(std::initializer_list<int> numbers) { return {numbers.begin(), numbers.end()}; }

std::string chunk(std::string_view type, std::string_view data) {
  std::string bytes = words_of({static_cast<double>(data.size())});
  bytes.reserve(data.size() + 12);
  bytes.append(type).append(data);
  bytes += words_of({static_cast<double>(libdeflate_crc32(0, &bytes[4], bytes.size() - 4))});
  return bytes;
}

std::string colour_chunks(const OutputImage& image) {
  const Signal& signal = image.signal;
  const std::optional<Cicp> cicp = cicp_of(signal);
  const auto profile = [&] {
    return chunk("iCCP", std::string("ICC profile\0\0", 13) + zlib_compress(image.icc_profile(), 6));
  };
  if (!image.own_profile.empty() && !signal.is_absolute()) return profile();
  const auto& [r, g, b, w] = signal.primaries;
  if (!cicp && (signal.is_absolute() || b.y < 0))
    fail("a PNG cannot be tagged as {}; write an EXR", signal.describe());
  std::string chunks;
  if (signal.transfer == Transfer::srgb && signal.primaries.matches(rec709)) {
    chunks += chunk("sRGB", bytes_of({0}));
  } else {
    if (cicp) chunks += chunk("cICP", bytes_of({cicp->primaries, cicp->transfer, 0, 1}));
    if (!signal.primaries.matches(cie_xyz)) chunks += profile();
  }
  if (signal.is_absolute()) chunks += chunk("mDCV", mastering_display_bytes(signal, LightLayout::png));
  constexpr double one = 100000;
  if (!signal.is_absolute()) chunks += chunk("gAMA", words_of({one / signal.nominal_gamma()}));
  return chunks + chunk("cHRM", words_of({one * w.x, one * w.y, one * r.x, one * r.y, one * g.x, one * g.y,
                                          one * b.x, one * b.y}));
}

std::string metadata_chunks(const OutputImage& image) {
  const Metadata& metadata = image.metadata;
  const auto text = [](std::string_view keyword, const std::string& utf8) {
    return utf8.empty() ? "" : chunk("iTXt", std::string(keyword) + std::string(5, 0) + utf8);
  };
  std::string chunks = text(png_xmp_keyword, metadata.xmp);
  for (const auto& [keyword, tag] : png_keywords) chunks += text(keyword, metadata.exif.main.text(tag));
  if (!metadata.exif.is_empty()) chunks += chunk("eXIf", image.exif_bytes());
  if (!metadata.pixels_per_inch) return chunks;
  const double per_metre = *metadata.pixels_per_inch / 0.0254;
  return chunks + chunk("pHYs", words_of({per_metre, per_metre}) + bytes_of({1}));
}

std::string header_chunks(const OutputImage& image) {
  const int colour_type = image.channel_count == 4 ? 6 : 2;
  std::string chunks = chunk("IHDR", words_of({1.0 * image.extent.width, 1.0 * image.extent.height}) +
                                         bytes_of({image.depth_bits == 8 ? 8 : 16, colour_type, 0, 0, 0}));
  chunks += colour_chunks(image);
  if (image.depth_bits == 10) chunks += chunk("sBIT", std::string(image.channel_count, 10));
  return chunks + metadata_chunks(image);
}

Buffer render_filtered(const OutputImage& image, int y, int count, LightLevelMeter& meter) {
  const Sample sample = image.depth_bits == 8 ? Sample::u8 : Sample::u16;
  const std::size_t pixel_bytes = size_of(sample) * image.channel_count;
  const std::size_t row_bytes = pixel_bytes * image.extent.width;
  const Buffer rows(row_bytes * count);
  const Image codes =
      Image::interleaved({image.extent.width, count}, image.channel_count, sample, rows.bytes.data());
  image.render(y, codes);
  if (image.signal.transfer == Transfer::pq) meter.add(codes);
  if (sample == Sample::u16 && std::endian::native == std::endian::little) swap_byte_pairs(rows.bytes);

  constexpr std::uint8_t sub = 1;  // For a band's first row: the one above belongs to another thread.
  constexpr std::uint8_t paeth = 4;
  Buffer filtered((row_bytes + 1) * count);
  ConstBytes above;
  for (int row = 0; row < count; ++row) {
    std::uint8_t* out = &filtered.bytes[row * (row_bytes + 1)];
    const ConstBytes current = rows.bytes.subspan(row * row_bytes, row_bytes);
    *out = row == 0 ? sub : paeth;
    paeth_filter(current, std::exchange(above, current), pixel_bytes, out + 1);
  }
  return filtered;
}

}  // namespace

void write_png(AtomicFile& file, const OutputImage& image) {
  const std::string header = std::string(png_signature) + header_chunks(image);
  const auto light_chunk = [&](const LightLevels& levels) {
    return image.signal.transfer == Transfer::pq
               ? chunk("cLLI", content_light_bytes(levels, LightLayout::png))
               : "";
  };
  file.write(header + light_chunk({}) + chunk("IDAT", "\x78\x01"));
  LightLevelMeter meter;
  uLong checksum = 1;
  stream_bands(image.extent.height, image.band_rows, [&](int y, int count) -> InOrder {
    const Buffer filtered = render_filtered(image, y, count, meter);
    const std::size_t size = filtered.bytes.size();
    const uLong band_checksum = libdeflate_adler32(1, filtered.bytes.data(), size);
    const Deflated form = y + count == image.extent.height ? Deflated::last_piece : Deflated::piece;
    return [&, size, band_checksum, data = chunk("IDAT", deflate_fast(filtered.bytes, form).text())] {
      checksum = adler32_combine(checksum, band_checksum, static_cast<z_off_t>(size));
      file.write(data);
    };
  });
  file.write(chunk("IDAT", words_of({static_cast<double>(checksum)})) + chunk("IEND", ""));
  file.seek(header.size());
  file.write(light_chunk(meter.levels()));
}

}  // namespace tonemill
