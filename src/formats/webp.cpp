#include "formats/webp.h"

#include <webp/decode.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include "core/fail.h"

namespace tonemill {
namespace {

using Mux = std::unique_ptr<WebPMux, decltype(&WebPMuxDelete)>;
using OwnedData = std::unique_ptr<WebPData, void (*)(WebPData*)>;

WebPData webp_data(std::string_view bytes) {
  return {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
}

std::string_view webp_text(const WebPData& data) {
  return {reinterpret_cast<const char*>(data.bytes), data.size};
}

std::string webp_stream(const OutputImage& image) {
  const int quality = image.encoding.quality.value_or(90);
  WebPConfig config;
  WebPPicture picture;
  if (!WebPConfigInit(&config) || !WebPPictureInit(&picture))
    fail("libwebp is of another version than this build's");
  config.quality = static_cast<float>(quality);
  config.method = 2;
  config.use_sharp_yuv = 1;  // Its chroma is always halved, and this keeps thin red lines clean.
  config.thread_level = 1;
  if (quality == 100) WebPConfigLosslessPreset(&config, 1);

  WebPMemoryWriter written;
  WebPMemoryWriterInit(&written);
  const std::unique_ptr<WebPMemoryWriter, decltype(&WebPMemoryWriterClear)> written_owner(
      &written, WebPMemoryWriterClear);
  const std::unique_ptr<WebPPicture, decltype(&WebPPictureFree)> picture_owner(&picture, WebPPictureFree);
  picture.use_argb = 1;
  picture.width = image.extent.width;
  picture.height = image.extent.height;
  picture.writer = WebPMemoryWrite;
  picture.custom_ptr = &written;
  const Image pixels = image.render_interleaved(Sample::u8);
  const auto import = image.channel_count == 4 ? WebPPictureImportRGBA : WebPPictureImportRGB;
  if (!import(&picture, pixels.channels[0].at<std::uint8_t>(0, 0),
              static_cast<int>(pixels.channels[0].row_stride_bytes)) ||
      !WebPEncode(&config, &picture))
    fail("the WebP encoder gave error {}", static_cast<int>(picture.error_code));
  return {written.mem, written.mem + written.size};
}

}  // namespace

ImageFile parse_webp(std::string_view bytes) {
  const auto check = [](bool is_sound) {
    if (!is_sound) fail("the file is truncated or damaged: the WebP decoder gave up");
  };
  const WebPData whole = webp_data(bytes);
  const Mux mux(WebPMuxCreate(&whole, 0), WebPMuxDelete);
  WebPMuxFrameInfo frame{};
  check(mux && WebPMuxGetFrame(mux.get(), 1, &frame) == WEBP_MUX_OK);
  const OwnedData stream(&frame.bitstream, WebPDataClear);
  WebPBitstreamFeatures features;
  check(WebPGetFeatures(stream->bytes, stream->size, &features) == VP8_STATUS_OK);
  const Image pixels = Image::interleaved(checked_extent(features.width, features.height),
                                          features.has_alpha ? 4 : 3, Sample::u8);
  const std::ptrdiff_t row_bytes = pixels.channels[0].row_stride_bytes;
  const auto decode = features.has_alpha ? WebPDecodeRGBAInto : WebPDecodeRGBInto;
  check(decode(stream->bytes, stream->size, pixels.channels[0].at<std::uint8_t>(0, 0),
               row_bytes * features.height, static_cast<int>(row_bytes)) != nullptr);

  const auto chunk = [&](const char* name) {
    WebPData data{};
    return WebPMuxGetChunk(mux.get(), name, &data) == WEBP_MUX_OK ? webp_text(data) : "";
  };
  const Exif exif = Exif::parse(chunk("EXIF"));
  ImageFile file = image_file_of("WebP", exif.orientation().upright(pixels), {.transfer = Transfer::srgb});
  file.metadata = {exif, std::string(chunk("XMP "))};
  if (!chunk("ICCP").empty()) file.tag_with_profile(chunk("ICCP"));
  return file;
}

void write_webp(AtomicFile& file, const OutputImage& image) {
  if (image.signal.is_absolute()) fail("a WebP holds no HDR; write an AVIF, a JPEG XL file or a JPEG");
  if (std::max(image.extent.width, image.extent.height) > WEBP_MAX_DIMENSION)
    fail({"make it smaller with", {"size"}}, "a WebP is at most {} pixels a side", WEBP_MAX_DIMENSION);
  const std::string stream = webp_stream(image);
  const WebPData picture = webp_data(stream);
  const Mux mux(WebPMuxCreate(&picture, 0), WebPMuxDelete);
  for (const auto& [name, bytes] :
       {std::pair{"ICCP", image.icc_profile()}, {"EXIF", image.exif_bytes()}, {"XMP ", image.metadata.xmp}}) {
    const WebPData data = webp_data(bytes);
    if (!bytes.empty()) WebPMuxSetChunk(mux.get(), name, &data, 1);
  }
  WebPData assembled{};
  const OwnedData owner(&assembled, WebPDataClear);
  if (WebPMuxAssemble(mux.get(), &assembled) != WEBP_MUX_OK) fail("the WebP file could not be put together");
  file.write(webp_text(assembled));
}

}  // namespace tonemill
