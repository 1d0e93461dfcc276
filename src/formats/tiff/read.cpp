#include <cmath>
#include <cstring>

#include "core/parallel.h"
#include "formats/deflate.h"
#include "formats/orientation.h"
#include "formats/tiff/handle.h"
#include "formats/tiff/tiff_file.h"

namespace tonemill {
namespace {

constexpr const char* reading_mode = "rm";  // Not mapped, since a renderer may be rewriting the file.

Sample tiff_sample(const Tiff& tiff) {
  const auto bits = tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
  const auto format = tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
  if (format == SAMPLEFORMAT_UINT && (bits == 8 || bits == 16)) return bits == 8 ? Sample::u8 : Sample::u16;
  for (const Sample sample : {Sample::f16, Sample::f32, Sample::f64}) {
    if (format == SAMPLEFORMAT_IEEEFP && bits == 8 * size_of(sample)) return sample;
  }
  if (format == SAMPLEFORMAT_IEEEFP && bits == 24) return Sample::f32;
  if (format == SAMPLEFORMAT_UINT && (bits == 1 || bits == 2 || bits == 4) &&
      tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL) == 1)
    return Sample::u8;
  fail("unsupported TIFF samples: {} bits in sample format {}", bits, format);
}

/// Adobe's: a sign, seven bits of exponent and sixteen of fraction.
float from_float24(const std::uint8_t* bytes) {
  const int exponent = bytes[2] & 0x7F;
  const int fraction = bytes[1] << 8 | bytes[0];
  float size = std::ldexp(static_cast<float>(exponent > 0 ? fraction | 1 << 16 : fraction),
                          std::max(exponent, 1) - 63 - 16);
  if (exponent == 0x7F) size = fraction == 0 ? INFINITY : NAN;
  return bytes[2] > 0x7F ? -size : size;
}

float from_integer24(const std::uint8_t* bytes) {
  return static_cast<float>(bytes[2] << 16 | bytes[1] << 8 | bytes[0]) / 0xFFFFFF;
}

using From24 = float (*)(const std::uint8_t*);

/// ImageMagick 6 writes 24-bit integers under the name of floats, which then leave the range that it states.
bool holds_misnamed_integers(const Tiff& tiff, const Image& pixels) {
  double highest = 0;
  if (tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE) != 24 ||
      TIFFGetField(tiff.get(), TIFFTAG_SMAXSAMPLEVALUE, &highest) != 1 || highest != 1)
    return false;
  return std::any_of(pixels.channels[0].at<float>(0, 0),
                     pixels.channels[0].at<float>(0, pixels.extent.height),
                     [](float number) { return !(std::abs(number) < 1e6F); });
}

/// A row of samples of `bits` each, as bytes or floats.
const std::uint8_t* widened_row(const std::uint8_t* row, int bits, From24 from_24_bits,
                                std::vector<std::uint8_t>& room) {
  if (bits >= 8 && bits != 24) return row;
  for (std::size_t i = 0; bits < 8 && i < room.size(); ++i) {
    const int most = (1 << bits) - 1;
    room[i] = (row[i * bits / 8] >> (8 - bits - i * bits % 8) & most) * (255 / most);
  }
  for (std::size_t i = 0; bits == 24 && i < room.size() / sizeof(float); ++i) {
    const float number = from_24_bits(row + 3 * i);
    std::memcpy(&room[i * sizeof number], &number, sizeof number);
  }
  return room.data();
}

void copy_row(const std::uint8_t* from, std::ptrdiff_t from_stride, std::ptrdiff_t kept_bytes, int count,
              std::byte* to, std::ptrdiff_t to_stride) {
  if (from_stride == kept_bytes && to_stride == kept_bytes) {
    std::memcpy(to, from, kept_bytes * count);
    return;
  }
  for (int x = 0; x < count; ++x) std::memcpy(to + to_stride * x, from + from_stride * x, kept_bytes);
}

/// How a file's samples are stored.
struct TiffBlocks {
  TiffBlocks(const Tiff& tiff, Extent whole)
      : is_tiled(TIFFIsTiled(tiff.get()) != 0),
        in_planes(tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE),
        extent(is_tiled ? checked_extent(tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH),
                                         tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH))
                        : checked_extent(whole.width,
                                         std::min<std::int64_t>(
                                             tiff.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), whole.height))),
        samples(tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)),
        bits(tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)) {}

  bool is_tiled, in_planes;
  Extent extent;
  int samples, bits;
};

/// Fills some rows of `pixels` with the first of each pixel's samples, from strips or tiles, together or in
/// planes.
void read_blocks(const Tiff& reader, const TiffBlocks& blocks, const Image& pixels,
                 std::pair<int, int> rows_between, From24 from_24_bits) {
  const bool is_tiled = blocks.is_tiled;
  const bool in_planes = blocks.in_planes;
  const int width = pixels.extent.width;
  const int height = pixels.extent.height;
  const Extent block = blocks.extent;
  const int bits = blocks.bits;
  const std::ptrdiff_t sample_bytes = size_of(pixels.channels[0].sample);
  const std::ptrdiff_t pixel_bytes = sample_bytes * (in_planes ? 1 : blocks.samples);
  const std::ptrdiff_t kept_bytes = sample_bytes * (in_planes ? 1 : pixels.channel_count);
  const std::ptrdiff_t row_bytes = (pixel_bytes / sample_bytes * block.width * bits + 7) / 8;
  const Buffer buffer(row_bytes * block.height);
  std::vector<std::uint8_t> room(bits < 8 || bits == 24 ? pixel_bytes * block.width : 0);

  const auto read_block = [&](int plane, int left, int top) {
    const int rows = std::min(block.height, height - top);
    const tmsize_t size = row_bytes * (is_tiled ? block.height : rows);
    const tmsize_t got =
        is_tiled ? TIFFReadEncodedTile(reader.get(), TIFFComputeTile(reader.get(), left, top, 0, plane),
                                       buffer.bytes.data(), size)
                 : TIFFReadEncodedStrip(reader.get(), TIFFComputeStrip(reader.get(), top, plane),
                                        buffer.bytes.data(), size);
    reader.check(got >= 0);
    if (got < size) fail("the file is damaged: a strip or tile is too short");
    for (int y = 0; y < rows; ++y) {
      copy_row(widened_row(&buffer.bytes[row_bytes * y], bits, from_24_bits, room), pixel_bytes, kept_bytes,
               std::min(block.width, width - left), pixels.channels[plane].at(left, top + y),
               pixels.channels[0].pixel_stride_bytes);
    }
  };
  for (int plane = 0; plane < (in_planes ? pixels.channel_count : 1); ++plane) {
    for (int top = rows_between.first; top < rows_between.second; top += block.height) {
      for (int left = 0; left < width; left += block.width) read_block(plane, left, top);
    }
  }
}

/// LogLuv decodes to XYZ. The matrix is that of pfstools, whose D65 has six digits.
void make_rec709(const Image& xyz) {
  for (int y = 0; y < xyz.extent.height; ++y) {
    for (int x = 0; x < xyz.extent.width; ++x) {
      const std::array v{xyz.get(x, y, 0), xyz.get(x, y, 1), xyz.get(x, y, 2)};
      xyz.set(x, y, 0, 3.240708 * v[0] - 1.537259 * v[1] - 0.498570 * v[2]);
      xyz.set(x, y, 1, -0.969257 * v[0] + 1.875995 * v[1] + 0.041555 * v[2]);
      xyz.set(x, y, 2, 0.055636 * v[0] - 0.203996 * v[1] + 1.057069 * v[2]);
    }
  }
}

/// Asks the codec for RGB, XYZ or grey, and returns how many channels that is.
int choose_colours(const Tiff& tiff, int photometric) {
  if (photometric == PHOTOMETRIC_LOGLUV || photometric == PHOTOMETRIC_LOGL) {
    tiff.set(TIFFTAG_SGILOGDATAFMT, SGILOGDATAFMT_FLOAT);
  } else if (photometric == PHOTOMETRIC_YCBCR &&
             tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG) {
    tiff.set(TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  } else if (photometric != PHOTOMETRIC_RGB && photometric != PHOTOMETRIC_MINISBLACK &&
             photometric != PHOTOMETRIC_PALETTE) {
    fail("unsupported TIFF colours: photometric interpretation {} is not RGB, grey, a palette or LogLuv",
         photometric);
  }
  return photometric == PHOTOMETRIC_MINISBLACK || photometric == PHOTOMETRIC_PALETTE ||
                 photometric == PHOTOMETRIC_LOGL
             ? 1
             : 3;
}

/// In parallel. A handle decodes one block at a time, so each band opens its own.
void read_pixels(const Path& path, const Tiff& tiff, const Image& pixels, From24 from_24_bits) {
  const TiffBlocks blocks(tiff, pixels.extent);
  const int block_rows = blocks.extent.height;
  const int blocks_in_band = pixels.extent.height / block_rows / (2 * thread_count()) + 1;
  for_each_band(pixels.extent.height, blocks_in_band * block_rows, [&](int top, int count) {
    const Tiff reader(path, reading_mode);
    choose_colours(reader, reader.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC));
    read_blocks(reader, blocks, pixels, {top, top + count}, from_24_bits);
  });
}

/// `indices` are spread over their samples' range, as any codes are.
Image through_palette(const Tiff& tiff, const Image& indices) {
  std::array<const std::uint16_t*, 3> palette{};
  const int bits = tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
  if (bits > 16 || indices.channels[0].sample > Sample::u16 ||
      TIFFGetField(tiff.get(), TIFFTAG_COLORMAP, palette.data(), &palette[1], &palette[2]) != 1)
    fail("the file is damaged: it has no palette");
  Image colours = Image::interleaved(indices.extent, indices.channel_count + 2, Sample::u8);
  for (int y = 0; y < indices.extent.height; ++y) {
    for (int x = 0; x < indices.extent.width; ++x) {
      const long index = std::lround(indices.get(x, y, 0) * ((1 << bits) - 1));
      for (int c = 0; c < 3; ++c) *colours.channels[c].at<std::uint8_t>(x, y) = palette[c][index] >> 8;
      if (colours.channel_count > alpha_channel) colours.set(x, y, alpha_channel, indices.get(x, y, 1));
    }
  }
  return colours;
}

std::string_view bytes_of_tag(const Tiff& tiff, std::uint32_t tag) {
  std::uint32_t size = 0;
  const char* bytes = nullptr;
  return TIFFGetField(tiff.get(), tag, &size, &bytes) == 1 ? std::string_view(bytes, size) : "";
}

Metadata tiff_metadata(const Tiff& tiff, const Path& path) {
  Metadata metadata{.xmp = std::string(bytes_of_tag(tiff, TIFFTAG_XMLPACKET))};
  const FileHandle file = open_for_reading(path);
  if (TIFFIsBigTIFF(tiff.get()) == 0) {
    metadata.exif = Exif::read(TiffReader([&](std::uint64_t offset, std::size_t size) {
      std::string bytes(size, 0);
      bytes.resize(seek_stream(file.get(), offset) ? std::fread(bytes.data(), 1, size, file.get()) : 0);
      return bytes;
    }));
  }
  const auto unit = tiff.field<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT);
  const double density = tiff.field<float>(TIFFTAG_XRESOLUTION) * (unit == RESUNIT_CENTIMETER ? 2.54 : 1);
  if (unit != RESUNIT_NONE && density > 1 && density < 65536) metadata.pixels_per_inch = density;
  return metadata;
}

}  // namespace

void refuse_camera_raw(const std::string& kind) {
  fail("unsupported format: this is a camera's raw file ({}); develop it to a TIFF or an EXR first", kind);
}

ImageFile read_tiff(const Path& path) {
  const Tiff tiff(path, reading_mode);
  if (tiff.field<const std::uint8_t*>(TIFFTAG_DNGVERSION) != nullptr) refuse_camera_raw("DNG");
  const Extent extent = checked_extent(tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                                       tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH));
  const int photometric = tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC);
  const int colours = choose_colours(tiff, photometric);
  const int samples = tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
  if (samples < colours || samples > 64) fail("unsupported TIFF: {} samples for each pixel", samples);
  std::uint16_t extra_count = 0;
  const std::uint16_t* extras = nullptr;
  TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
  const bool has_alpha = samples > colours && extra_count > 0 && extras[0] != EXTRASAMPLE_UNSPECIFIED;

  const Sample sample = tiff_sample(tiff);
  Image pixels = Image::interleaved(extent, colours + (has_alpha ? 1 : 0), sample);
  read_pixels(path, tiff, pixels, from_float24);
  if (holds_misnamed_integers(tiff, pixels)) read_pixels(path, tiff, pixels, from_integer24);
  if (photometric == PHOTOMETRIC_LOGLUV) make_rec709(pixels);
  if (photometric == PHOTOMETRIC_PALETTE) pixels = through_palette(tiff, pixels);
  const bool holds_codes = sample == Sample::u8 || sample == Sample::u16;
  ImageFile file = image_file_of(
      "TIFF", Orientation::of_code(tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION)).upright(pixels),
      {.transfer = holds_codes ? Transfer::srgb : Transfer::linear});
  if (photometric == PHOTOMETRIC_LOGLUV) file.channels = {"LogLuv"};
  if (has_alpha && extras[0] == EXTRASAMPLE_ASSOCALPHA) file.alpha = Alpha::premultiplied;
  if (const std::string_view profile = bytes_of_tag(tiff, TIFFTAG_ICCPROFILE); !profile.empty())
    file.tag_with_profile(profile);
  file.metadata = tiff_metadata(tiff, path);
  const double aspect = tiff.field<float>(TIFFTAG_YRESOLUTION) / tiff.field<float>(TIFFTAG_XRESOLUTION);
  if (aspect > 0.01 && aspect < 100) file.pixel_aspect = aspect;
  return file;
}

}  // namespace tonemill
