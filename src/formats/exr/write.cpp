#include <OpenEXR/ImfChannelList.h>
#include <OpenEXR/ImfHeader.h>
#include <OpenEXR/ImfStandardAttributes.h>
#include <OpenEXR/ImfStdIO.h>
#include <OpenEXR/ImfVersion.h>

#include <algorithm>
#include <bit>

#include "core/fail.h"
#include "core/parallel.h"
#include "formats/deflate.h"
#include "formats/exr/exr.h"

// The library writes the header. The chunks are made here, so that each thread can deflate its own.

namespace tonemill {
namespace {

static_assert(std::endian::native == std::endian::little,
              "OpenEXR's numbers are written as they lie in memory");

constexpr int chunk_rows = 16;

template <class Number>
std::string_view bytes_of(const Number& number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

std::string header_bytes(const OutputImage& image, Sample sample) {
  Imf::Header header(image.extent.width, image.extent.height, static_cast<float>(image.pixel_aspect));
  header.compression() = Imf::ZIP_COMPRESSION;
  for (int c = 0; c < image.channel_count; ++c) {
    header.channels().insert(std::string(1, "RGBA"[c]),
                             Imf::Channel(sample == Sample::f16 ? Imf::HALF : Imf::FLOAT));
  }
  const auto xy = [](const Chromaticity& point) { return Imath::V2f(Imath::V2d(point.x, point.y)); };
  const auto& [red, green, blue, white] = image.signal.primaries;
  Imf::addChromaticities(header, {xy(red), xy(green), xy(blue), xy(white)});
  if (image.signal.referred == Referred::hdr_display)
    Imf::addWhiteLuminance(header, static_cast<float>(image.signal.nits_per_unit));
  if (image.wraps) Imf::addWrapmodes(header, "periodic,clamp");
  if (!image.signal.is_linear())
    header.insert(exr_encoding_attribute, Imf::StringAttribute(image.signal.encoding_name()));
  Imf::StdOSStream stream;
  header.writeTo(stream);
  return std::string(exr_signature).append(bytes_of(Imf::EXR_VERSION)).append(stream.str());
}

Buffer compressed(Buffer lines, std::size_t offset, std::size_t size) {
  lines.bytes = lines.bytes.subspan(offset, size);
  const Buffer predicted(size);
  apply_exr_predictor(lines.bytes, predicted.bytes);
  const Buffer deflated = deflate_fast(predicted.bytes, Deflated::zlib_stream);
  return deflated.bytes.size() < size ? deflated : lines;
}

std::vector<Buffer> render_chunks(const OutputImage& image, Sample sample, int y, int count) {
  const std::ptrdiff_t channel_bytes = image.extent.width * size_of(sample);
  const std::ptrdiff_t line_bytes = channel_bytes * image.channel_count;
  const Buffer lines(line_bytes * count);
  Image band{{image.extent.width, count}, image.channel_count, {}, {}};
  for (int c = 0; c < image.channel_count; ++c) {  // In the order of their names: A, B, G, R.
    band.channels[c] = {lines.owner.get() + (image.channel_count - 1 - c) * channel_bytes, sample,
                        size_of(sample), line_bytes};
  }
  image.render(y, band);
  std::vector<Buffer> chunks;
  for (int row = 0; row < count; row += chunk_rows) {
    chunks.push_back(compressed(lines, line_bytes * row, line_bytes * std::min(chunk_rows, count - row)));
  }
  return chunks;
}

}  // namespace

void write_exr(AtomicFile& file, const OutputImage& image) {
  const Sample sample = image.depth_bits == 16 ? Sample::f16 : Sample::f32;
  const std::string header = header_bytes(image, sample);
  const std::size_t chunk_count = (image.extent.height + chunk_rows - 1) / chunk_rows;
  std::string offsets;
  std::uint64_t position = header.size() + chunk_count * sizeof position;
  file.seek(position);

  const int band_rows = (image.band_rows + chunk_rows - 1) / chunk_rows * chunk_rows;
  stream_bands(image.extent.height, band_rows, [&](int y, int count) -> InOrder {
    return [&, y, chunks = render_chunks(image, sample, y, count)] {
      std::array<std::int32_t, 2> row_and_size{y, 0};
      for (const Buffer& chunk : chunks) {
        offsets += bytes_of(position);
        row_and_size[1] = static_cast<std::int32_t>(chunk.bytes.size());
        file.write(bytes_of(row_and_size));
        file.write(chunk.text());
        position += sizeof row_and_size + chunk.bytes.size();
        row_and_size[0] += chunk_rows;
      }
    };
  });
  file.seek(0);
  file.write(header + offsets);
}

}  // namespace tonemill
