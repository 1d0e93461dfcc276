#include <OpenEXR/ImfChannelList.h>
#include <OpenEXR/ImfHeader.h>
#include <OpenEXR/ImfStdIO.h>
#include <OpenEXR/ImfVersion.h>

#include <OpenEXR/Iex.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "core/fail.h"
#include "core/parallel.h"
#include "formats/deflate.h"
#include "formats/exr/exr.h"
#include "formats/exr/origin.h"
#include "formats/exr/pixels.h"

// The library writes the header. ZIP's chunks are made here, so that each thread can deflate its own.

namespace tonemill {
namespace {

static_assert(std::endian::native == std::endian::little,
              "OpenEXR's numbers are written as they lie in memory");

constexpr int chunk_rows = 16;

template <class Number>
std::string_view bytes_of(const Number& number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

constexpr std::array<std::pair<std::string_view, Imf::Compression>, 10> exr_codecs{
    {{"zip", Imf::ZIP_COMPRESSION},
     {"zips", Imf::ZIPS_COMPRESSION},
     {"piz", Imf::PIZ_COMPRESSION},
     {"rle", Imf::RLE_COMPRESSION},
     {"none", Imf::NO_COMPRESSION},
     {"dwaa", Imf::DWAA_COMPRESSION},
     {"dwab", Imf::DWAB_COMPRESSION},
     {"pxr24", Imf::PXR24_COMPRESSION},
     {"b44", Imf::B44_COMPRESSION},
     {"b44a", Imf::B44A_COMPRESSION}}};

std::string header_bytes(Imf::Header header, int channel_count, Sample sample) {
  for (int c = 0; c < channel_count; ++c)
    header.channels().insert(std::string(1, "RGBA"[c]),
                             Imf::Channel(sample == Sample::f16 ? Imf::HALF : Imf::FLOAT));
  constexpr std::size_t longest_short_name = 31;
  int version = Imf::EXR_VERSION;
  for (auto each = header.begin(); each != header.end(); ++each) {
    if (std::max(std::strlen(each.name()), std::strlen(each.attribute().typeName())) > longest_short_name)
      version |= Imf::LONG_NAMES_FLAG;
  }
  Imf::StdOSStream stream;
  header.writeTo(stream);
  return std::string(exr_signature).append(bytes_of(version)).append(stream.str());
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

void write_zip_lines(AtomicFile& file, const OutputImage& image, const Imf::Header& attributes) {
  const Sample sample = image.depth_bits == 16 ? Sample::f16 : Sample::f32;
  const std::string header = header_bytes(attributes, image.channel_count, sample);
  const std::size_t chunk_count = (image.extent.height + chunk_rows - 1) / chunk_rows;
  std::string offsets;
  std::uint64_t position = header.size() + chunk_count * sizeof position;
  file.seek(position);

  const int band_rows = (image.band_rows + chunk_rows - 1) / chunk_rows * chunk_rows;
  stream_bands(image.extent.height, band_rows, [&](int y, int count) -> InOrder {
    return [&, y, chunks = render_chunks(image, sample, y, count)] {
      std::array<std::int32_t, 2> row_and_size{attributes.dataWindow().min.y + y, 0};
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

}  // namespace

Names exr_codec_names() {
  Names names;
  for (const auto& [name, compression] : exr_codecs) names.emplace_back(name);
  return names;
}

void write_exr(AtomicFile& file, const OutputImage& image) {
  try {
    Imf::Header header = exr_header_for(image);
    header.compression() =
        exr_codecs[index_of_option("codec", image.encoding.codec.value_or("zip"), exr_codec_names())].second;
    // DWA's usual level of 45 is our 90, and it doubles with every ten less.
    if (image.encoding.quality)
      header.dwaCompressionLevel() = 45 * std::exp2(static_cast<float>(90 - *image.encoding.quality) / 10);
    if (header.compression() == Imf::ZIP_COMPRESSION && !image.encoding.keeps_layers)
      return write_zip_lines(file, image, header);
    write_exr_by_library(file, image, header);
  } catch (const Iex::BaseExc&) {
    rethrow_exr_failure();
  }
}

}  // namespace tonemill
