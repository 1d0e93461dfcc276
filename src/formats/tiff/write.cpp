#include "formats/icc.h"
#include "formats/tiff/handle.h"
#include "formats/tiff/tiff_file.h"

namespace tonemill {

void write_tiff(AtomicFile& file, const OutputImage& image) {
  const std::string profile = icc_profile_of(image.signal);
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
  tiff.set(TIFFTAG_XRESOLUTION, 72.0);
  tiff.set(TIFFTAG_YRESOLUTION, 72 * image.pixel_aspect);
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
