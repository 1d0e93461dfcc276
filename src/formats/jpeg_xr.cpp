#include "formats/jpeg_xr.h"

#include "core/fail.h"
#include "core/process.h"
#include "formats/byte_reader.h"
#include "formats/jpeg_xr_reply.h"

namespace tonemill {
namespace {

constexpr std::uint16_t image_width_tag = 0xBC80;
constexpr std::uint16_t image_height_tag = 0xBC81;
constexpr std::uint16_t image_offset_tag = 0xBCC0;
constexpr std::uint16_t image_bytes_tag = 0xBCC1;
constexpr std::uint16_t xmp_tag = 0x2BC;
constexpr std::uint16_t profile_tag = 0x8773;

/// The size that the file states. This also refuses one that was cut short, which the library would decode
/// without a word.
Extent stated_extent(std::string_view bytes) {
  const TiffDirectory tags = TiffReader(bytes).first();
  const auto number = [&](std::uint16_t tag) {
    return static_cast<std::int64_t>(tags.number(tag).value_or(0));
  };
  ByteReader(bytes, "").at(number(image_offset_tag), "the picture").take(number(image_bytes_tag));
  return checked_extent(number(image_width_tag), number(image_height_tag));
}

/// Over ten times what a sound file takes.
int seconds_to_decode(Extent extent) { return 2 + static_cast<int>(1e-6 * extent.width * extent.height); }

/// The layout that a reply ends on, if the reply is whole. A host that ignores SIGCHLD leaves us no exit
/// status, so this is what tells success.
std::optional<JpegXrLayout> layout_of_reply(std::string_view reply) {
  if (reply.size() < sizeof(JpegXrLayout)) return std::nullopt;
  const std::size_t pixel_bytes = reply.size() - sizeof(JpegXrLayout);
  const auto layout = ByteReader(reply, "").at(pixel_bytes, "the decoder's reply").read<JpegXrLayout>();
  if (layout.sample > Sample::f32 || layout.channel_count < 1 || layout.channel_count > max_channels)
    return std::nullopt;
  const Extent extent = checked_extent(layout.extent.width, layout.extent.height);
  const std::size_t expected = size_of(layout.sample) * layout.channel_count * extent.width * extent.height;
  return expected == pixel_bytes ? std::optional(layout) : std::nullopt;
}

[[noreturn]] void fail_by(const Process::Ending& ending) {
  if (ending.kind == Process::Ending::Kind::out_of_time)
    fail("the file is damaged: the JPEG XR decoder did not finish in time");
  if (ending.kind == Process::Ending::Kind::crashed || ending.last_words().empty())
    fail("the file is damaged: the JPEG XR decoder crashed on it");
  fail("{}", ending.last_words());
}

}  // namespace

ImageFile parse_jpeg_xr(std::string_view bytes) {
  const int seconds = seconds_to_decode(stated_extent(bytes));
  Process decoder(jpeg_xr_decoder_command(), seconds);
  decoder.write(bytes);
  const auto ending = std::make_shared<Process::Ending>(decoder.wait());
  const std::optional<JpegXrLayout> layout = layout_of_reply(ending->output);
  if (!layout) fail_by(*ending);

  Image pixels =
      Image::interleaved(layout->extent, layout->channel_count, layout->sample, ending->output.data());
  pixels.owner = ending;
  if (pixels.channel_count == 4) pixels.channel_count = 3;
  if (layout->is_bgr) std::swap(pixels.channels[0], pixels.channels[2]);
  const bool holds_floats = layout->sample == Sample::f16 || layout->sample == Sample::f32;
  ImageFile file =
      image_file_of("JPEG XR", pixels, {.transfer = holds_floats ? Transfer::scrgb : Transfer::srgb});
  file.is_tagged = holds_floats || layout->is_ten_bit;
  file.metadata.exif = Exif::read(TiffReader(bytes));
  const TiffDirectory& tags = file.metadata.exif.main;
  file.metadata.xmp = tags.text(xmp_tag);
  if (layout->is_ten_bit) {  // Only the Xbox writes these, of HDR10 frames.
    file.signal = {rec2020, Transfer::pq};
    file.packed_code_bits = 10;
  } else if (!holds_floats && tags.contains(profile_tag)) {
    file.tag_with_profile(tags.at(profile_tag).bytes);
  }
  return file;
}

}  // namespace tonemill
