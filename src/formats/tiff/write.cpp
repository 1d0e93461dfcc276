#include "core/parallel.h"
#include "formats/deflate.h"
#include "formats/tiff/handle.h"
#include "formats/tiff/tiff_file.h"

namespace tonemill {
namespace {

/// libtiff puts its own data after whatever the file holds.
void append_directory(const Tiff& tiff, std::uint32_t pointer_tag, const TiffDirectory& directory) {
  if (directory.empty() || TIFFIsBigTIFF(tiff.get()) != 0) return;
  thandle_t file = TIFFClientdata(tiff.get());
  const std::uint64_t offset = TIFFGetSeekProc(tiff.get())(file, 0, SEEK_END);
  std::string bytes = directory.bytes_at(offset);
  tiff.check(TIFFGetWriteProc(tiff.get())(file, bytes.data(), std::ssize(bytes)) == std::ssize(bytes));
  tiff.set(pointer_tag, offset);
}

void write_tiff_metadata(const Tiff& tiff, const Metadata& metadata) {
  for (const std::uint32_t axis : {TIFFTAG_XRESOLUTION, TIFFTAG_YRESOLUTION})
    tiff.set(axis, metadata.pixels_per_inch.value_or(72));
  tiff.set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
  for (const Exif::Tag tag : {Exif::description, Exif::make, Exif::model, Exif::artist, Exif::copyright}) {
    if (metadata.exif.main.contains(tag)) tiff.set(tag, metadata.exif.main.text(tag).c_str());
  }
  if (const std::string date = metadata.exif.date(); !date.empty())
    tiff.set(
        TIFFTAG_DATETIME,
        (metadata.exif.main.contains(Exif::changed) ? metadata.exif.main.text(Exif::changed) : date).c_str());
  if (!metadata.xmp.empty())
    tiff.set(TIFFTAG_XMLPACKET, static_cast<std::uint32_t>(metadata.xmp.size()), metadata.xmp.data());
  append_directory(tiff, TIFFTAG_EXIFIFD, metadata.exif.photo);
  append_directory(tiff, TIFFTAG_GPSIFD, metadata.exif.gps);
}

/// TIFF's predictor 2.
template <class Code>
void take_differences(const Image& band, Bytes into) {
  const int channels = band.channel_count;
  const int count = channels * band.extent.width;
  for (int y = 0; y < band.extent.height; ++y) {
    const Code* row = band.channels[0].at<Code>(0, y);
    Code* out = reinterpret_cast<Code*>(into.data()) + std::size_t{1} * y * count;
    std::copy_n(row, channels, out);
    std::transform(row + channels, row + count, row, out + channels,
                   [](Code own, Code left) { return static_cast<Code>(own - left); });
  }
}

/// A strip for each band. libtiff would deflate them one after another, and more slowly.
void write_strips_of_codes(const Tiff& tiff, const OutputImage& image) {
  const Sample sample = image.depth_bits == 8 ? Sample::u8 : Sample::u16;
  stream_bands(image.extent.height, image.band_rows, [&](int y, int count) -> InOrder {
    const Image band = Image::interleaved({image.extent.width, count}, image.channel_count, sample);
    image.render(y, band);
    const Buffer differences(size_of(sample) * image.channel_count * image.extent.width * count);
    (sample == Sample::u8 ? take_differences<std::uint8_t>
                          : take_differences<std::uint16_t>)(band, differences.bytes);
    return [&, y, strip = deflate_fast(differences.bytes, Deflated::zlib_stream)] {
      tiff.check(TIFFWriteRawStrip(tiff.get(), y / image.band_rows, strip.bytes.data(),
                                   std::ssize(strip.bytes)) == std::ssize(strip.bytes));
    };
  });
}

}  // namespace

void write_tiff(AtomicFile& file, const OutputImage& image) {
  const std::string profile = image.icc_profile();
  const bool floats = image.depth_bits == 32;
  const bool is_big =
      0.125 * image.depth_bits * image.channel_count * image.extent.width * image.extent.height > 4e9;
  const Tiff tiff(file.draft(), is_big ? "w8" : "w");
  tiff.set(TIFFTAG_IMAGEWIDTH, image.extent.width);
  tiff.set(TIFFTAG_IMAGELENGTH, image.extent.height);
  tiff.set(TIFFTAG_BITSPERSAMPLE, image.depth_bits);
  tiff.set(TIFFTAG_SAMPLESPERPIXEL, image.channel_count);
  tiff.set(TIFFTAG_SAMPLEFORMAT, floats ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
  tiff.set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB);
  tiff.set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  tiff.set(TIFFTAG_ROWSPERSTRIP, image.band_rows);
  tiff.set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
  tiff.set(TIFFTAG_ZIPQUALITY, 1);
  tiff.set(TIFFTAG_PREDICTOR, floats ? PREDICTOR_FLOATINGPOINT : PREDICTOR_HORIZONTAL);
  write_tiff_metadata(tiff, image.metadata);
  tiff.set(TIFFTAG_ICCPROFILE, static_cast<std::uint32_t>(profile.size()), profile.data());
  const std::uint16_t alpha = floats ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA;
  if (image.channel_count == 4) tiff.set(TIFFTAG_EXTRASAMPLES, 1, &alpha);

  if (floats) {
    std::uint32_t y = 0;
    image.stream_interleaved(Sample::f32, [&](const Image& row) {
      tiff.check(TIFFWriteScanline(tiff.get(), row.channels[0].data, y++, 0) == 1);
    });
  } else {
    write_strips_of_codes(tiff, image);
  }
  tiff.check(TIFFFlush(tiff.get()) == 1);
}

}  // namespace tonemill
