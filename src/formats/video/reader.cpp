#include "formats/video/reader.h"

#include "core/fail.h"
#include "core/notes.h"

namespace tonemill {
namespace {

Names decoding_command(const ClipProbe& probe, double from_seconds) {
  Names command = ffmpeg_program("ffmpeg");
  append(command, {"-nostdin", "-xerror"});
  if (from_seconds > 0) append(command, {"-ss", fmt::format("{:.6f}", from_seconds)});
  append(command, probe.as_input(0));
  append(command,
         {"-map", fmt::format("0:{}", probe.stream_index), "-map_metadata", "-1", "-map_chapters", "-1"});
  append(command, probe.exact_timing);
  append(command,
         {"-c:v", "rawvideo", "-pix_fmt", probe.pixel_format, "-f", "nut", "-write_index", "0", "pipe:1"});
  return command;
}

}  // namespace

ClipReader::ClipReader(ClipProbe probe, double from_seconds)
    : probe_(std::move(probe)),
      ffmpeg_(decoding_command(probe_, from_seconds), {}, Process::Flow::from_it),
      stream_([this](std::span<char> into) { return ffmpeg_.read(into); }) {}

std::optional<ClipFrame> ClipReader::next() {
  const std::optional<NutReader::Frame> frame = stream_.next();
  if (!frame) {
    // It goes on past the end of a Matroska file that is cut short, with only a word of it.
    const Process::Ending ending = ffmpeg_.wait();
    const auto says = [&](const char* words) { return ending.errors.find(words) != std::string::npos; };
    if (ending.kind != Process::Ending::Kind::succeeded || says("ended prematurely") || says("partial file"))
      fail("truncated or damaged: {}", plain_ffmpeg_words(ending));
    return std::nullopt;
  }
  const NutStream& stream = stream_.stream();
  if (frame->bytes != probe_.layout.bytes(stream.extent)) fail("ffmpeg gave a frame of an unexpected size");
  const VideoPlanes planes(probe_.layout, stream.extent);
  stream_.read(planes.bytes());
  ImageFile picture = probe_.picture;
  picture.stored = planes.unpacked();
  picture.display = stream.extent;
  picture.pixel_aspect = stream.pixel_aspect;
  return ClipFrame{std::move(picture), frame->ticks, stream.tick_seconds};
}

ImageFile frame_of_clip(const Path& path, double seconds) {
  const ClipProbe probe = ClipProbe::of(path);
  std::optional<ClipFrame> frame = ClipReader(probe, seconds).next();
  if (!frame) fail("it has no frame at {} s, as it is {:.2f} s long", seconds, probe.picture.clip->seconds);
  frame->picture.clip->at_seconds = seconds;
  return frame->picture;
}

}  // namespace tonemill
