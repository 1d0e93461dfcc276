#include "formats/exr/pixels.h"

#include <OpenEXR/ImfChannelList.h>
#include <OpenEXR/ImfFrameBuffer.h>
#include <OpenEXR/ImfHeader.h>
#include <OpenEXR/ImfInputPart.h>
#include <OpenEXR/ImfMultiPartInputFile.h>
#include <OpenEXR/ImfPartType.h>
#include <OpenEXR/ImfRgbaFile.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/fail.h"
#include "formats/deflate.h"
#include "formats/exr/source.h"

namespace tonemill {
namespace {

/// Any codec, and tiles, decoded by the library.
class AnyCodecSource : public ExrPartSource {
 public:
  using ExrPartSource::ExrPartSource;

 private:
  Image read_from(Imf::MultiPartInputFile& file, int y, int count) const override {
    const Names order = channel_order(layer);

    Image band = Image::planar({extent.width, count}, channel_count, sample);
    Imf::FrameBuffer buffer;
    for (int c = 0; c < channel_count; ++c) {
      Channel& channel = band.channels[c];
      if (c > 0 && order[c] == order[0]) channel = band.channels[0];
      // The library fills a channel that the file lacks with zeros.
      buffer.insert(
          order[c].empty() ? fmt::format("absent {}", c) : order[c],
          Imf::Slice::Make(sample == Sample::f16 ? Imf::HALF : Imf::FLOAT, channel.data, corner(y),
                           extent.width, count, channel.pixel_stride_bytes, channel.row_stride_bytes));
    }
    Imf::InputPart part(file, layer.part);
    part.setFrameBuffer(buffer);
    part.readPixels(corner(y).y, corner(y).y + count - 1);
    return band;
  }
};

/// Scan lines in ZIP, as most renderers write them. libdeflate inflates twice as fast as the zlib behind
/// OpenEXR 3.1, and the result is used where it lies.
class ZipSource : public ExrPartSource {
 public:
  using ExrPartSource::ExrPartSource;

  static bool can_read(const Imf::Header& header, const ExrLayer& layer) {
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
      if (channel.channel().xSampling != 1 || channel.channel().ySampling != 1) return false;
    }
    const auto is_float = [&](const std::string& name) {
      return !name.empty() && header.channels()[name].type != Imf::UINT;
    };
    return (header.compression() == Imf::ZIP_COMPRESSION || header.compression() == Imf::ZIPS_COMPRESSION) &&
           !is_tiled(header) && std::ranges::all_of(channel_order(layer), is_float) &&
           std::endian::native == std::endian::little;
  }

 private:
  /// Where the layer's channels lie in a line that starts at `data`. Returns the line's size.
  std::ptrdiff_t lay_out(std::byte* data, Image& band) const {
    const Names order = channel_order(layer);
    std::ptrdiff_t line_bytes = 0;
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
      const Sample own = channel.channel().type == Imf::HALF ? Sample::f16 : Sample::f32;
      for (int c = 0; c < channel_count; ++c) {
        if (data != nullptr && order[c] == channel.name())
          band.channels[c] = {data + line_bytes, own, size_of(own)};
      }
      line_bytes += extent.width * size_of(own);
    }
    for (Channel& channel : band.channels) channel.row_stride_bytes = line_bytes;
    return line_bytes;
  }

  Image read_from(Imf::MultiPartInputFile& file, int y, int count) const override {
    const int chunk_rows = rows_in_chunk(header);
    const int first = y - y % chunk_rows;
    const int end = std::min(extent.height, (y + count + chunk_rows - 1) / chunk_rows * chunk_rows);
    Image band{{extent.width, end - first}, channel_count, {}, {}};
    const std::ptrdiff_t line_bytes = lay_out(nullptr, band);
    const Buffer lines(line_bytes * (end - first));
    const Buffer predicted(line_bytes * chunk_rows);

    Imf::InputPart part(file, layer.part);
    for (int row = first; row < end; row += chunk_rows) {
      const char* data = nullptr;
      int size = 0;
      part.rawPixelData(corner(row).y, data, size);
      const Bytes raw =
          lines.bytes.subspan(line_bytes * (row - first), line_bytes * std::min(chunk_rows, end - row));
      if (size == std::ssize(raw)) {  // A chunk that would not shrink is stored as it is.
        std::memcpy(raw.data(), data, size);
      } else if (inflate_exactly({data, static_cast<std::size_t>(size)}, predicted.bytes.first(raw.size()))) {
        undo_exr_predictor(predicted.bytes.first(raw.size()), raw);
      } else {
        fail("the file is damaged: scan line {} does not inflate", corner(row).y);
      }
    }
    lay_out(lines.owner.get(), band);
    band.owner = lines.owner;
    return band.rows(y - first, count);
  }
};

/// The library rebuilds RGB with the file's own primaries.
class LuminanceChromaSource : public ExrSource<Imf::RgbaInputFile> {
 public:
  using ExrSource::ExrSource;

 private:
  [[nodiscard]] std::unique_ptr<Imf::RgbaInputFile> open() const override {
    if (layer.part != 0) fail("luminance and chroma can be read from a file's first part only");
    const std::string& y_channel = layer.channels[0];
    const std::string prefix = y_channel.substr(0, std::max<std::size_t>(y_channel.size(), 2) - 2);
    return std::make_unique<Imf::RgbaInputFile>(path.string().c_str(), prefix);
  }

  Image read_from(Imf::RgbaInputFile& file, int y, int count) const override {
    Image band = Image::interleaved({extent.width, count}, 4, Sample::f16);
    const Imf::Slice slice =
        Imf::Slice::Make(Imf::HALF, band.channels[0].data, corner(y), extent.width, count, sizeof(Imf::Rgba));
    file.setFrameBuffer(reinterpret_cast<Imf::Rgba*>(slice.base), 1, extent.width);
    file.readPixels(corner(y).y, corner(y).y + count - 1);
    band.channel_count = channel_count;
    return band;
  }
};

}  // namespace

std::unique_ptr<Imf::MultiPartInputFile> open_exr_parts(const Path& path) {
#if OPENEXR_VERSION_MAJOR * 100 + OPENEXR_VERSION_MINOR >= 304
  const auto silently =
      Imf::ContextInitializer().setErrorHandler([](exr_const_context_t, exr_result_t, const char*) {});
  return std::make_unique<Imf::MultiPartInputFile>(path.string().c_str(), silently);
#else
  return std::make_unique<Imf::MultiPartInputFile>(path.string().c_str());
#endif
}

Source exr_pixels(const Path& path, const Imf::Header& header, const ExrLayer& layer) {
  if (layer.kind == ExrLayer::Kind::luminance_chroma) {
    constexpr int band_rows = 128;  // The chroma filter reads 13 lines on either side of a band.
    return std::make_shared<LuminanceChromaSource>(path, header, layer, band_rows);
  }
  if (is_deep(header)) return flattened_exr_pixels(path, header, layer);
  if (ZipSource::can_read(header, layer)) return std::make_shared<ZipSource>(path, header, layer);
  return std::make_shared<AnyCodecSource>(path, header, layer);
}

void rethrow_exr_failure() {
  try {
    throw;
  } catch (const Iex::BaseExc& error) {
    // The library starts with a sentence that quotes the file's name.
    std::string_view cause = error.what();
    if (const std::size_t name_end = cause.rfind("\". "); name_end != std::string_view::npos)
      cause.remove_prefix(name_end + 3);
    const bool ended = cause.find("end of file") != std::string_view::npos;
    fail("the file is {}: {}", ended ? "truncated" : "damaged or unsupported", cause);
  }
}

}  // namespace tonemill
