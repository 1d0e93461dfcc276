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
  tiff.set(TIFFTAG_ROWSPERSTRIP, default_band_rows);
  tiff.set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
  tiff.set(TIFFTAG_ZIPQUALITY, 1);
  tiff.set(TIFFTAG_PREDICTOR, floats ? PREDICTOR_FLOATINGPOINT : PREDICTOR_HORIZONTAL);
  write_tiff_metadata(tiff, image.metadata);
  tiff.set(TIFFTAG_ICCPROFILE, static_cast<std::uint32_t>(profile.size()), profile.data());
  const std::uint16_t alpha = floats ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA;
  if (image.channel_count == 4) tiff.set(TIFFTAG_EXTRASAMPLES, 1, &alpha);

  std::uint32_t y = 0;
  const Sample codes = image.depth_bits == 8 ? Sample::u8 : Sample::u16;
  image.stream_interleaved(floats ? Sample::f32 : codes, [&](const Image& row) {
    tiff.check(TIFFWriteScanline(tiff.get(), row.channels[0].data, y++, 0) == 1);
  });
  tiff.check(TIFFFlush(tiff.get()) == 1);
}

}  // namespace tonemill
