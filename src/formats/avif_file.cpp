#include "formats/avif_file.h"

#include <avif/avif.h>

#include <bit>
#include <cmath>

#include "core/fail.h"
#include "core/parallel.h"
#include "formats/cicp.h"
#include "formats/icc.h"
#include "formats/orientation.h"

namespace tonemill {
namespace {

template <class Thing>
auto avif_owner(Thing* thing, void (*destroy)(Thing*)) {
  if (thing == nullptr) throw std::bad_alloc();
  return std::unique_ptr<Thing, void (*)(Thing*)>(thing, destroy);
}

void check_avif(avifResult result, const avifDiagnostics& diagnostics) {
  if (result == AVIF_RESULT_OK) return;
  fail("AVIF: {}{}{}", avifResultToString(result), diagnostics.error[0] != 0 ? ": " : "", diagnostics.error);
}

avifRGBImage avif_view(const avifImage& image, const Image& pixels) {
  avifRGBImage rgb;
  avifRGBImageSetDefaults(&rgb, &image);
  rgb.depth = 16;
  rgb.format = pixels.channel_count == 4 ? AVIF_RGB_FORMAT_RGBA : AVIF_RGB_FORMAT_RGB;
  rgb.pixels = pixels.channels[0].at<std::uint8_t>(0, 0);
  rgb.rowBytes = pixels.channels[0].row_stride_bytes;
  return rgb;
}

Image transformed(const avifImage& image, Image pixels) {
  avifCropRect crop;
  avifDiagnostics ignored;
  if ((image.transformFlags & AVIF_TRANSFORM_CLAP) != 0 &&
      avifCropRectConvertCleanApertureBox(&crop, &image.clap, image.width, image.height,
                                          AVIF_PIXEL_FORMAT_YUV444, &ignored)) {
    pixels = pixels.crop(static_cast<int>(crop.x), static_cast<int>(crop.y),
                         checked_extent(crop.width, crop.height));
  }
  constexpr std::array<unsigned, 4> quarter_turns_left{1, 8, 3, 6};
  if ((image.transformFlags & AVIF_TRANSFORM_IROT) != 0)
    pixels = Orientation::of_code(quarter_turns_left[image.irot.angle % 4]).upright(pixels);
  if ((image.transformFlags & AVIF_TRANSFORM_IMIR) == 0) return pixels;
  const bool is_across =
      std::bit_cast<std::uint8_t>(image.imir) == 1;  // Its one field's name varies by version.
  return Orientation{false, is_across, !is_across}.upright(pixels);
}

std::optional<Signal> avif_signal(const avifImage& image) {
  const bool has_transfer = image.transferCharacteristics != AVIF_TRANSFER_CHARACTERISTICS_UNSPECIFIED;
  const bool has_primaries = image.colorPrimaries != AVIF_COLOR_PRIMARIES_UNSPECIFIED;
  const bool is_hdr = image.transferCharacteristics == AVIF_TRANSFER_CHARACTERISTICS_SMPTE2084 ||
                      image.transferCharacteristics == AVIF_TRANSFER_CHARACTERISTICS_HLG;
  if (image.icc.size > 0 && !is_hdr) return signal_of_icc_profile({image.icc.data, image.icc.size});
  if (!has_transfer && !has_primaries) return std::nullopt;
  const Cicp usual = *cicp_of({.primaries = is_hdr ? rec2020 : rec709, .transfer = Transfer::srgb});
  return signal_of({has_primaries ? image.colorPrimaries : usual.primaries,
                    has_transfer ? image.transferCharacteristics : usual.transfer});
}

/// Browsers and libavif stop at these.
void check_readable_size(Extent extent) {
  constexpr int most_side = AVIF_DEFAULT_IMAGE_DIMENSION_LIMIT;
  constexpr auto most_pixels = std::int64_t{AVIF_DEFAULT_IMAGE_SIZE_LIMIT};
  if (std::max(extent.width, extent.height) > most_side ||
      std::int64_t{extent.width} * extent.height > most_pixels) {
    fail("an AVIF of {} x {} could not be read, since decoders stop at {} a side and {} pixels; write a PNG",
         extent.width, extent.height, most_side, most_pixels);
  }
}

/// An AV1 tile is at most 4096 wide and holds 4096 x 2304 pixels. Past 35 megapixels libaom 3.6 takes a
/// larger area for the limit, and then codes the number of tile rows in a way that decoders misread. With
/// enough columns that no rows are needed, both agree.
int tile_columns_log2(Extent extent) {
  constexpr std::int64_t superblock = 128;
  const auto padded = [](int side) { return (side + superblock - 1) / superblock * superblock; };
  int log2 = 0;
  while (padded(extent.width) > 4096 << log2 ||
         padded(extent.width) * padded(extent.height) > std::int64_t{4096} * 2304 << log2)
    ++log2;
  return log2;
}

}  // namespace

ImageFile parse_avif(std::string_view bytes) {
  const auto decoder = avif_owner(avifDecoderCreate(), avifDecoderDestroy);
  const auto check = [&](avifResult result) { check_avif(result, decoder->diag); };
  decoder->strictFlags = AVIF_STRICT_DISABLED;  // As browsers have it, for the sake of real files.
  decoder->maxThreads = thread_count();
  check(avifDecoderSetIOMemory(decoder.get(), reinterpret_cast<const std::uint8_t*>(bytes.data()),
                               bytes.size()));
  check(avifDecoderParse(decoder.get()));
  check(avifDecoderNextImage(decoder.get()));
  const avifImage& image = *decoder->image;
  const Image pixels = Image::interleaved(checked_extent(image.width, image.height),
                                          image.alphaPlane != nullptr ? 4 : 3, Sample::u16);
  avifRGBImage rgb = avif_view(image, pixels);
  check(avifImageYUVToRGB(&image, &rgb));
  ImageFile file = image_file_of("AVIF", transformed(image, pixels), {.transfer = Transfer::srgb});
  file.packed_code_bits = image.depth;
  file.tag([&] { return avif_signal(image); });
  if ((image.transformFlags & AVIF_TRANSFORM_PASP) != 0 && image.pasp.hSpacing > 0 && image.pasp.vSpacing > 0)
    file.pixel_aspect = 1.0 * image.pasp.hSpacing / image.pasp.vSpacing;
  return file;
}

void write_avif(AtomicFile& file, const OutputImage& image) {
  const std::optional<Cicp> cicp = cicp_of(image.signal);
  if (!cicp) fail("an AVIF cannot be tagged as {}; write a PNG or an EXR", image.signal.describe());
  check_readable_size(image.extent);
  const auto picture = avif_owner(
      avifImageCreate(image.extent.width, image.extent.height, image.depth_bits, AVIF_PIXEL_FORMAT_YUV444),
      avifImageDestroy);
  picture->colorPrimaries = cicp->primaries;
  picture->transferCharacteristics = cicp->transfer;
  picture->matrixCoefficients = ycbcr_matrix_for(image.signal).code;
  picture->yuvRange = AVIF_RANGE_FULL;
  if (image.pixel_aspect != 1) {
    picture->transformFlags = AVIF_TRANSFORM_PASP;
    picture->pasp = {static_cast<std::uint32_t>(std::lround(10000 * image.pixel_aspect)), 10000};
  }
  const Image pixels = Image::interleaved(image.extent, image.channel_count, Sample::u16);
  for_each_band(image.extent.height, image.band_rows,
                [&](int y, int count) { image.render(y, pixels.rows(y, count)); });

  const auto encoder = avif_owner(avifEncoderCreate(), avifEncoderDestroy);
  encoder->speed = 9;
  encoder->tileColsLog2 = tile_columns_log2(image.extent);
  encoder->minQuantizer = encoder->maxQuantizer = 4;
  encoder->maxThreads = 4;  // Fixed, so that the bytes do not depend on the machine.
  const avifRGBImage rgb = avif_view(*picture, pixels);
  check_avif(avifImageRGBToYUV(picture.get(), &rgb), encoder->diag);
  avifRWData bytes{};
  const auto owner = avif_owner(&bytes, avifRWDataFree);
  check_avif(avifEncoderWrite(encoder.get(), picture.get(), &bytes), encoder->diag);
  file.write({reinterpret_cast<const char*>(bytes.data), bytes.size});
}

}  // namespace tonemill
