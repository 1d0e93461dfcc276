#include <cstring>

#include "formats/deflate.h"
#include "formats/icc.h"
#include "formats/orientation.h"
#include "formats/tiff/handle.h"
#include "formats/tiff/tiff_file.h"

namespace tonemill {
namespace {

Sample tiff_sample(const Tiff& tiff) {
  const auto bits = tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
  const auto format = tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
  if (format == SAMPLEFORMAT_UINT && (bits == 8 || bits == 16)) return bits == 8 ? Sample::u8 : Sample::u16;
  for (const Sample sample : {Sample::f16, Sample::f32, Sample::f64}) {
    if (format == SAMPLEFORMAT_IEEEFP && bits == 8 * size_of(sample)) return sample;
  }
  fail("unsupported TIFF samples: {} bits in sample format {}", bits, format);
}

/// Fills `pixels` with the first of each pixel's samples, from strips or tiles, together or in planes.
void read_blocks(const Tiff& tiff, const Image& pixels) {
  const bool is_tiled = TIFFIsTiled(tiff.get()) != 0;
  const bool in_planes = tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  const int width = pixels.extent.width;
  const int height = pixels.extent.height;
  const Extent block =
      is_tiled ? checked_extent(tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH),
                                tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH))
               : checked_extent(
                     width, std::min<std::int64_t>(tiff.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), height));
  const std::ptrdiff_t sample_bytes = size_of(pixels.channels[0].sample);
  const std::ptrdiff_t pixel_bytes =
      sample_bytes * (in_planes ? 1 : tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL));
  const std::ptrdiff_t kept_bytes = sample_bytes * (in_planes ? 1 : pixels.channel_count);
  const Buffer buffer(pixel_bytes * block.width * block.height);

  const auto read_block = [&](int plane, int left, int top) {
    const int rows = std::min(block.height, height - top);
    const tmsize_t size = pixel_bytes * block.width * (is_tiled ? block.height : rows);
    const tmsize_t got =
        is_tiled ? TIFFReadEncodedTile(tiff.get(), TIFFComputeTile(tiff.get(), left, top, 0, plane),
                                       buffer.bytes.data(), size)
                 : TIFFReadEncodedStrip(tiff.get(), TIFFComputeStrip(tiff.get(), top, plane),
                                        buffer.bytes.data(), size);
    tiff.check(got >= 0);
    if (got < size) fail("the file is damaged: a strip or tile is too short");
    for (int y = 0; y < rows; ++y) {
      for (int x = 0; x < std::min(block.width, width - left); ++x)
        std::memcpy(pixels.channels[plane].at(left + x, top + y),
                    &buffer.bytes[pixel_bytes * block.width * y + pixel_bytes * x], kept_bytes);
    }
  };
  for (int plane = 0; plane < (in_planes ? pixels.channel_count : 1); ++plane) {
    for (int top = 0; top < height; top += block.height) {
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
  } else if (photometric != PHOTOMETRIC_RGB && photometric != PHOTOMETRIC_MINISBLACK) {
    fail("unsupported TIFF colours: photometric interpretation {} is not RGB, grey or LogLuv", photometric);
  }
  return photometric == PHOTOMETRIC_MINISBLACK || photometric == PHOTOMETRIC_LOGL ? 1 : 3;
}

}  // namespace

ImageFile read_tiff(const Path& path) {
  const Tiff tiff(path, "rm");  // Not mapped, since a renderer may be rewriting it.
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
  const Image pixels = Image::interleaved(extent, colours + (has_alpha ? 1 : 0), sample);
  read_blocks(tiff, pixels);
  if (photometric == PHOTOMETRIC_LOGLUV) make_rec709(pixels);
  const bool holds_codes = sample == Sample::u8 || sample == Sample::u16;
  ImageFile file = image_file_of(
      "TIFF", Orientation::of_code(tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION)).upright(pixels),
      {.transfer = holds_codes ? Transfer::srgb : Transfer::linear});
  if (photometric == PHOTOMETRIC_LOGLUV) file.channels = {"LogLuv"};
  if (has_alpha && extras[0] == EXTRASAMPLE_ASSOCALPHA) file.alpha = Alpha::premultiplied;
  std::uint32_t size = 0;
  const std::uint8_t* profile = nullptr;
  if (TIFFGetField(tiff.get(), TIFFTAG_ICCPROFILE, &size, &profile) == 1)
    file.tag([&] { return signal_of_icc_profile({profile, size}); });
  const double aspect = tiff.field<float>(TIFFTAG_YRESOLUTION) / tiff.field<float>(TIFFTAG_XRESOLUTION);
  if (aspect > 0.01 && aspect < 100) file.pixel_aspect = aspect;
  return file;
}

}  // namespace tonemill
