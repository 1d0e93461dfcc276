#include "formats/avif_file.h"

#include <avif/avif.h>

#include <bit>
#include <cmath>

#include "core/fail.h"
#include "core/parallel.h"
#include "formats/cicp.h"
#include "formats/heif_boxes.h"
#include "formats/metadata/gain_map_metadata.h"

#define AVIF_HAS_GAIN_MAPS (AVIF_VERSION >= 1020000)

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

Image transformed(const avifImage& image, Image pixels, bool may_crop = true) {
  avifCropRect crop;
  avifDiagnostics ignored;
  if (may_crop && (image.transformFlags & AVIF_TRANSFORM_CLAP) != 0 &&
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

std::string_view avif_text(const avifRWData& data) {
  return {reinterpret_cast<const char*>(data.data), data.size};
}

void read_avif_signal(const avifImage& image, ImageFile& file) {
  file.tag([&] { return signal_if_specified({image.colorPrimaries, image.transferCharacteristics}); });
  if (image.icc.size == 0 || file.signal.is_absolute()) return;
  file.unusable_tag.clear();
  file.tag_with_profile(avif_text(image.icc));
}

Image avif_pixels(const avifImage& image, const avifDiagnostics& diagnostics) {
  Image pixels = Image::interleaved(checked_extent(image.width, image.height),
                                    image.alphaPlane != nullptr ? 4 : 3, Sample::u16);
  avifRGBImage rgb = avif_view(image, pixels);
  check_avif(avifImageYUVToRGB(&image, &rgb), diagnostics);
  return pixels;
}

#if AVIF_HAS_GAIN_MAPS
std::optional<GainMap> avif_gain_map(const avifImage& image, const avifDiagnostics& diagnostics) {
  if (image.gainMap == nullptr || image.gainMap->image == nullptr) return std::nullopt;
  const avifGainMap& own = *image.gainMap;
  const auto ratio = [](const auto& fraction) { return 1.0 * fraction.n / fraction.d; };
  const auto three = [&](const auto* each) {
    return GainMap::Three{ratio(each[0]), ratio(each[1]), ratio(each[2])};
  };
  const Image pixels =
      transformed(image, avif_pixels(*own.image, diagnostics), own.image->width == image.width);
  return checked_gain_map({source_of(pixels), three(own.gainMapMin), three(own.gainMapMax),
                           three(own.gainMapGamma), three(own.baseOffset), three(own.alternateOffset),
                           ratio(own.baseHdrHeadroom), ratio(own.alternateHdrHeadroom)});
}
#endif

void tag_avif(const OutputImage& image, avifImage& picture) {
  const auto give = [&](auto set, const std::string& bytes) {
    if (!bytes.empty())
      static_cast<void>(set(&picture, reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()));
  };
  if (image.needs_profile()) {
    give(avifImageSetProfileICC, image.icc_profile());
  } else {
    picture.colorPrimaries = cicp_of(image.signal)->primaries;
    picture.transferCharacteristics = cicp_of(image.signal)->transfer;
  }
  picture.matrixCoefficients = ycbcr_matrix_for(image.signal).code;
  picture.yuvRange = AVIF_RANGE_FULL;
  give(avifImageSetMetadataExif, image.exif_bytes());
  give(avifImageSetMetadataXMP, image.metadata.xmp);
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
#if AVIF_HAS_GAIN_MAPS
  decoder->imageContentToDecode = AVIF_IMAGE_CONTENT_ALL;
#endif
  check(avifDecoderSetIOMemory(decoder.get(), reinterpret_cast<const std::uint8_t*>(bytes.data()),
                               bytes.size()));
  check(avifDecoderParse(decoder.get()));
  check(avifDecoderNextImage(decoder.get()));
  const avifImage& image = *decoder->image;
  ImageFile file = image_file_of("AVIF", transformed(image, avif_pixels(image, decoder->diag)),
                                 {.transfer = Transfer::srgb});
  file.packed_code_bits = image.depth;
  read_avif_signal(image, file);
  file.metadata = {Exif::parse(avif_text(image.exif)), std::string(avif_text(image.xmp))};
  file.light = stated_light_of_heif(bytes);
#if AVIF_HAS_GAIN_MAPS
  if (!file.signal.is_absolute()) file.gain_map = avif_gain_map(image, decoder->diag);
#endif
  note_unread_gain_map(bytes, "libavif", file);
  if ((image.transformFlags & AVIF_TRANSFORM_PASP) != 0 && image.pasp.hSpacing > 0 && image.pasp.vSpacing > 0)
    file.pixel_aspect = 1.0 * image.pasp.hSpacing / image.pasp.vSpacing;
  return file;
}

void write_avif(AtomicFile& file, const OutputImage& image) {
  check_readable_size(image.extent);
  const auto picture = avif_owner(
      avifImageCreate(image.extent.width, image.extent.height, image.depth_bits, AVIF_PIXEL_FORMAT_YUV444),
      avifImageDestroy);
  tag_avif(image, *picture);
  const Image pixels = image.render_interleaved(Sample::u16);

  const auto encoder = avif_owner(avifEncoderCreate(), avifEncoderDestroy);
  encoder->speed = 9;
  encoder->tileColsLog2 = tile_columns_log2(image.extent);
  encoder->minQuantizer = encoder->maxQuantizer =
      ((100 - image.encoding.quality.value_or(94)) * 63 + 50) / 100;
  encoder->maxThreads = 4;  // Fixed, so that the bytes do not depend on the machine.
  const avifRGBImage rgb = avif_view(*picture, pixels);
  check_avif(avifImageRGBToYUV(picture.get(), &rgb), encoder->diag);
  avifRWData bytes{};
  const auto owner = avif_owner(&bytes, avifRWDataFree);
  check_avif(avifEncoderWrite(encoder.get(), picture.get(), &bytes), encoder->diag);
  if (image.signal.transfer != Transfer::pq) return file.write(avif_text(bytes));
  LightLevelMeter meter;
  for_each_band(image.extent.height, image.band_rows,
                [&](int y, int count) { meter.add(pixels.rows(y, count)); });
  file.write(with_light_boxes(avif_text(bytes), meter.levels(), image.signal));
}

}  // namespace tonemill
