#include "formats/video/reader.h"

#include <regex>

#include "core/fail.h"
#include "core/notes.h"

namespace tonemill {
namespace {

Names decoding_command(const ClipProbe& probe, double from_seconds) {
  Names command = ffmpeg_program("ffmpeg");
  append(command, {"-nostdin", "-xerror"});
  if (from_seconds > 0) append(command, {"-ss", fmt::format("{:.6f}", from_seconds)});
  append(command, ffmpeg_input(probe.path));
  append(command,
         {"-map", fmt::format("0:{}", probe.stream_index), "-map_metadata", "-1", "-map_chapters", "-1"});
  append(command, ffmpeg_exact_timing());
  append(command,
         {"-c:v", "rawvideo", "-pix_fmt", probe.pixel_format, "-f", "nut", "-write_index", "0", "pipe:1"});
  return command;
}

}  // namespace

Names ffmpeg_exact_timing() {
  static const Names options = [] {
    Names command = ffmpeg_program("ffmpeg");
    command.emplace_back("-version");
    const std::string version = Process(command).finish().output;
    // By libavformat's, since a build's own version may be only a date. These are ffmpeg 5.1's and 6.1's.
    std::smatch found;
    const bool is_known =
        std::regex_search(version, found, std::regex(R"(libavformat +(\d{1,4})\. *(\d{1,3}))"));
    const std::pair library =
        is_known ? std::pair(std::stoi(found[1]), std::stoi(found[2])) : std::pair(1000, 0);
    return Names{library >= std::pair(59, 27) ? "-fps_mode" : "-vsync", "passthrough", "-enc_time_base:v",
                 library >= std::pair(60, 16) ? "demux" : "-1"};
  }();
  return options;
}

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
