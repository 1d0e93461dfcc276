#include "formats/video/writer.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "core/notes.h"
#include "core/parallel.h"
#include "core/samples.h"
#include "formats/video/movie_boxes.h"

namespace tonemill {
namespace {

std::string kind_of(const VideoFrame& frame) {
  return fmt::format("{} x {}, {}", frame.planes.extent.width, frame.planes.extent.height,
                     frame.signal.describe());
}

bool is_prores(const std::string& codec) { return codec.starts_with("prores"); }

/// SMPTE ST 2086, in x265's units, for the display that the look mapped to.
std::string mastering_display(const Signal& signal) {
  const auto xy = [](const Chromaticity& point) {
    return fmt::format("({:.0f},{:.0f})", 50000 * point.x, 50000 * point.y);
  };
  const Primaries& p = signal.primaries;
  return fmt::format(":cll=0:master-display=G{}B{}R{}WP{}L({:.0f},1)", xy(p.green), xy(p.blue), xy(p.red),
                     xy(p.white), 10000 * signal.peak_nits);
}

Names codec_options(const VideoFrame& frame) {
  const int quality = frame.quality.value_or(90);
  if (frame.codec == video_codec_with_alpha) return {"-c:v", "prores_ks", "-profile:v", "4444"};
  if (frame.codec == "prores")
    return {"-c:v", "prores_ks", "-profile:v", std::to_string(std::clamp(quality / 20 - 1, 0, 3))};
  const auto rate_factor = [&](double coarsest) {
    return std::to_string(std::lround(coarsest * (1 - quality * 0.4 / 51)));
  };
  if (frame.codec == "h264") return {"-c:v", "libx264", "-crf", rate_factor(51)};
  if (frame.codec == "av1")
    return {"-c:v", "libaom-av1", "-crf", rate_factor(63), "-b:v", "0", "-cpu-used", "6", "-row-mt", "1"};
  if (frame.codec == "vp9")
    return {"-c:v", "libvpx-vp9", "-crf", rate_factor(63), "-b:v", "0", "-cpu-used", "3", "-row-mt", "1"};
  return {"-c:v",
          "libx265",
          "-crf",
          rate_factor(51),
          "-tag:v",
          "hvc1",
          "-x265-params",
          "log-level=error" + (frame.signal.transfer == Transfer::pq ? mastering_display(frame.signal) : "")};
}

/// 23.976, 29.97 and 59.94 stand for NTSC's rates.
Ratio frame_rate(double per_second) {
  const std::int64_t ntsc = std::llround(per_second * 1.001);
  const bool is_ntsc = per_second != static_cast<double>(ntsc) &&
                       std::abs(per_second * 1.001 - static_cast<double>(ntsc)) < 0.005;
  return is_ntsc ? Ratio{1000 * ntsc, 1001} : Ratio{std::llround(1000 * per_second), 1000};
}

Names colour_options(const Signal& signal) {
  const Cicp cicp = *cicp_of(signal);
  return {"-color_primaries",
          std::to_string(cicp.primaries),
          "-color_trc",
          std::to_string(cicp.transfer),
          "-colorspace",
          std::to_string(ycbcr_matrix_for(signal).code),
          "-color_range",
          "tv",
          "-chroma_sample_location",
          "left"};
}

/// Sound is copied if players take it in this container. Of the tags, only those that we know are.
Names clip_options(const SourceClip& clip, bool is_mov) {
  Names options = clip.probe.as_input(1);
  append(options, {"-map", "0:v", "-map", "1:a?", "-map_metadata:g", "-1"});
  int track = 0;
  for (const std::string& codec : clip.probe.picture.clip->sound) {
    const bool fits = std::ranges::count(words("aac ac3 eac3 mp3 alac"), codec) > 0 ||
                      (is_mov ? codec.starts_with("pcm_s") || codec.starts_with("pcm_f") : codec == "opus");
    append(options, {fmt::format("-c:a:{}", track), fits ? "copy" : "aac"});
    if (!fits) append(options, {fmt::format("-b:a:{}", track), "320k"});
    ++track;
  }
  for (const auto& [name, text] : clip.probe.credits)
    append(options, {"-metadata", fmt::format("{}={}", name, text)});
  if (clip.keeps_location && clip.probe.location)
    append(options, {"-metadata", "location=" + *clip.probe.location});
  append(options, clip.probe.exact_timing);
  return options;
}

}  // namespace

const OutputFormat* video_format_of(const Path& path) {
  static const std::array<OutputFormat, 2> formats{{{.extension = ".mp4",
                                                     .write = nullptr,
                                                     .depths_bits = {8, 10},
                                                     .tags = ColourTags::code_points,
                                                     .has_quality = true,
                                                     .honours_pixel_aspect = true,
                                                     .codecs = {"h264", "hevc", "av1", "vp9"}},
                                                    {.extension = ".mov",
                                                     .write = nullptr,
                                                     .depths_bits = {10},
                                                     .usual_bits = 10,
                                                     .tags = ColourTags::code_points,
                                                     .has_quality = true,
                                                     .honours_pixel_aspect = true,
                                                     .codecs = {"prores", video_codec_with_alpha}}}};
  const auto* found =
      std::ranges::find(formats, lower_case(path.extension().string()), &OutputFormat::extension);
  return found != formats.end() ? found : nullptr;
}

VideoFrame VideoFrame::of(const OutputFormat& format, const OutputImage& image) {
  if (image.needs_profile()) wrong_call("a video cannot be tagged as {}", image.signal.describe());
  if (image.signal.is_absolute() && image.depth_bits == 8)
    wrong_call({"use", {"depth", "10"}}, "HDR video needs 10 bits");
  const bool is_mp4 = format.extension == ".mp4";
  const std::string codec =
      image.encoding.codec.value_or(format.codecs[is_mp4 && image.depth_bits > 8 ? 1 : 0]);
  const PlaneLayout layout{.depth_bits = image.depth_bits,
                           .halves_chroma_columns = !codec_keeps_alpha(codec),
                           .halves_chroma_rows = !is_prores(codec),
                           .has_alpha = image.channel_count > alpha_channel,
                           .matrix = ycbcr_matrix_for(image.signal)};
  const auto even = [](int side) { return side + side % 2; };
  const VideoPlanes planes(layout, {even(image.extent.width), even(image.extent.height)});
  LightLevelMeter meter;
  for_each_band(image.extent.height, even(image.band_rows), [&](int y, int count) {
    // By way of a PNG's codes, so that a video of rendered frames is the video of their sources.
    const Image codes = Image::interleaved({image.extent.width, count}, image.channel_count,
                                           image.depth_bits == 8 ? Sample::u8 : Sample::u16);
    const Image band = Image::planar(codes.extent, image.channel_count);
    image.render(y, codes);
    if (image.signal.transfer == Transfer::pq) meter.add(codes);
    copy_pixels(codes, band);
    planes.pack(band, y);
  });
  return {
      planes, image.signal,           image.pixel_aspect,
      codec,  image.encoding.quality, image.signal.transfer == Transfer::pq ? meter.levels() : LightLevels()};
}

void VideoFile::check(const VideoFrame& frame) const {
  if (ffmpeg_ && kind_of(frame) != kind_) fail("it gives {}, but the video is {}", kind_of(frame), kind_);
}

void VideoFile::start(const VideoFrame& frame, std::int64_t first_ticks) {
  const Ratio rate = clip_ ? clip_->probe.frames_per_second : frame_rate(time_.frames_per_second);
  const Ratio tick_seconds = clip_ ? clip_->tick_seconds : Ratio{rate.denominator, rate.numerator};
  Names command = ffmpeg_program("ffmpeg");
  // They describe the input too, so that ffmpeg sees nothing to convert.
  append(command, colour_options(frame.signal));
  // It would start the pictures at 0, ahead of the sound.
  append(command,
         {"-itsoffset", fmt::format("{:.6f}", static_cast<double>(first_ticks) * tick_seconds.value())});
  append(command, {"-y", "-f", "nut", "-i", "pipe:0"});
  if (clip_) append(command, clip_options(*clip_, is_prores(frame.codec)));
  append(command, colour_options(frame.signal));
  append(command, codec_options(frame));
  if (time_.timecode) append(command, {"-timecode", *time_.timecode});
  if (frame.signal.transfer == Transfer::pq)
    append(command, {"-metadata:s:v", "handler_name=" + track_name_with_room()});
  append(command,
         {"-vf", fmt::format("setsar={}:max=10000", frame.pixel_aspect), "-movflags", "+faststart+write_colr",
          "-f", is_prores(frame.codec) ? "mov" : "mp4", ffmpeg_file_name(file_.draft())});
  ffmpeg_.emplace(command);
  ffmpeg_->write(nut_header({frame.planes.extent, tick_seconds}, frame.planes.layout.fourcc(), rate));
  kind_ = kind_of(frame);
  signal_ = frame.signal;
}

void VideoFile::add(const VideoFrame& frame, std::optional<std::int64_t> ticks) {
  check(frame);
  const std::int64_t when = std::max(ticks.value_or(0), next_ticks_);
  if (!ffmpeg_) start(frame, when);
  const std::span<char> bytes = frame.planes.bytes();
  ffmpeg_->write(nut_frame_header(when, bytes.size()));
  ffmpeg_->write({bytes.data(), bytes.size()});
  next_ticks_ = when + 1;
  levels_ = levels_.joined_with(frame.levels);
}

void VideoFile::finish() {
  if (!ffmpeg_) fail("there is no frame to make a video of");
  const std::string words = ffmpeg_->finish().last_words();
  if (!is_whole_movie(file_.draft()))
    fail("cannot write {}: ffmpeg cut it short{}{}", file_.target().string(), words.empty() ? "" : ": ",
         words);
  if (signal_.transfer == Transfer::pq) put_light_levels(file_.draft(), levels_, signal_);
}

}  // namespace tonemill
