#include "formats/video.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <set>

#include "core/fail.h"
#include "core/parallel.h"
#include "core/samples.h"
#include "formats/cicp.h"

namespace tonemill {
namespace {

/// Fills the planes for some pairs of rows. Chroma lies on the even columns, and between the rows if it is
/// halved.
template <class Code>
void pack_ycbcr(const Image& rgb, int top, VideoFrame& frame) {
  const YcbcrMatrix matrix = ycbcr_matrix_for(frame.signal);
  const auto k_r = static_cast<float>(matrix.red_weight);
  const auto k_b = static_cast<float>(matrix.blue_weight);
  const auto step = static_cast<float>(1 << (frame.depth_bits - 8));
  const std::ptrdiff_t width = frame.extent.width;
  const int rows_per_chroma = frame.halves_chroma_rows ? 2 : 1;
  Code* luma = reinterpret_cast<Code*>(frame.planes.data());
  Code* chroma = luma + width * frame.extent.height;
  const std::ptrdiff_t chroma_size = width / 2 * frame.extent.height / rows_per_chroma;
  const auto code = [&](float eight_bit) { return static_cast<Code>(std::rint(eight_bit * step)); };

  std::vector<std::array<float, 2>> sums(width);
  for (int row = 0; row < (rgb.extent.height + 1) / 2 * 2; ++row) {
    if (row % rows_per_chroma == 0) sums.assign(width, {});
    for (int x = 0; x < width; ++x) {
      const auto at = [&](int c) {
        return std::clamp(*rgb.channels[c].at<float>(std::min(x, rgb.extent.width - 1),
                                                     std::min(row, rgb.extent.height - 1)),
                          0.0F, 1.0F);
      };
      const float Y = k_r * at(0) + (1 - k_r - k_b) * at(1) + k_b * at(2);
      luma[(top + row) * width + x] = code(16 + 219 * Y);
      sums[x][0] += (at(2) - Y) * (0.5F / (1 - k_b));
      sums[x][1] += (at(0) - Y) * (0.5F / (1 - k_r));
    }
    if ((row + 1) % rows_per_chroma != 0) continue;
    for (int c = 0; c < 2; ++c) {
      Code* line = chroma + c * chroma_size + (top + row) / rows_per_chroma * (width / 2);
      for (int x = 0; x < width; x += 2) {
        const float sum = sums[std::max(x - 1, 0)][c] + 2 * sums[x][c] + sums[x + 1][c];
        line[x / 2] = code(128 + 224 * sum / static_cast<float>(4 * rows_per_chroma));
      }
    }
  }
}

/// Whether its boxes fill the file exactly, with the index among them. After a write that failed, ffmpeg 5.1
/// still exits with 0.
bool is_whole_movie(const Path& path) {
  std::ifstream file(path, std::ios::binary);
  const auto read_number = [&](int bytes) {
    std::uint64_t number = 0;
    for (int i = 0; i < bytes; ++i) number = number << 8 | static_cast<std::uint8_t>(file.get());
    return number;
  };
  const std::uint64_t file_bytes = file_size(path);
  std::set<std::string> types;
  for (std::uint64_t at = 0; at < file_bytes;) {
    file.seekg(static_cast<std::streamoff>(at));
    std::uint64_t size = read_number(4);
    std::string type(4, 0);
    file.read(type.data(), 4);
    if (size == 1) size = read_number(8);
    if (!file || size < 8 || size > file_bytes - at) return false;
    types.insert(type);
    at += size;
  }
  return types.contains("moov") && types.contains("mdat");
}

std::string kind_of(const VideoFrame& frame) {
  return fmt::format("{} x {}, {}", frame.extent.width, frame.extent.height, frame.signal.describe());
}

/// SMPTE ST 2086, in x265's units, for the display that the look mapped to.
std::string mastering_display(const Signal& signal) {
  const auto xy = [](const Chromaticity& point) {
    return fmt::format("({:.0f},{:.0f})", 50000 * point.x, 50000 * point.y);
  };
  const Primaries& p = signal.primaries;
  return fmt::format(":master-display=G{}B{}R{}WP{}L({:.0f},1)", xy(p.green), xy(p.blue), xy(p.red),
                     xy(p.white), 10000 * signal.peak_nits);
}

Names codec_options(const VideoFrame& frame) {
  if (!frame.halves_chroma_rows) return {"-c:v", "prores_ks", "-profile:v", "hq", "-f", "mov"};
  if (frame.depth_bits == 8) return {"-c:v", "libx264", "-crf", "15", "-f", "mp4"};
  const bool knows_display =
      frame.signal.transfer == Transfer::pq && frame.signal.referred == Referred::hdr_display;
  return {"-c:v",         "libx265",
          "-crf",         "15",
          "-tag:v",       "hvc1",
          "-f",           "mp4",
          "-x265-params", "log-level=error" + (knows_display ? mastering_display(frame.signal) : "")};
}

/// As a ratio. 23.976, 29.97 and 59.94 stand for NTSC's rates.
std::string frame_rate(double per_second) {
  const double ntsc = std::round(per_second * 1.001);
  const bool is_ntsc = per_second != ntsc && std::abs(per_second * 1.001 - ntsc) < 0.005;
  return is_ntsc ? fmt::format("{}/1001", 1000 * ntsc) : fmt::format("{}", per_second);
}

Names ffmpeg_command(const VideoFrame& frame, const VideoTime& time, const Path& output) {
  const Cicp cicp = *cicp_of(frame.signal);
  // They describe the input too, so that ffmpeg sees nothing to convert.
  const Names tags{"-color_primaries",
                   std::to_string(cicp.primaries),
                   "-color_trc",
                   std::to_string(cicp.transfer),
                   "-colorspace",
                   std::to_string(ycbcr_matrix_for(frame.signal).code),
                   "-color_range",
                   "tv",
                   "-chroma_sample_location",
                   "left"};
  const Names input{
      "-f",
      "rawvideo",
      "-pixel_format",
      fmt::format("yuv42{}p{}", frame.halves_chroma_rows ? 0 : 2, frame.depth_bits == 8 ? "" : "10"),
      "-video_size",
      fmt::format("{}x{}", frame.extent.width, frame.extent.height),
      "-framerate",
      frame_rate(time.frames_per_second),
      "-i",
      "pipe:0"};
  const Names ending{"-vf", fmt::format("setsar={}:max=10000", frame.pixel_aspect), "-movflags",
                     "+faststart+write_colr", "file:" + absolute_path(output).string()};
  Names command{"ffmpeg", "-loglevel", "error", "-y"};
  const Names timecode = time.timecode ? Names{"-timecode", *time.timecode} : Names();
  for (const Names& part : {tags, input, tags, codec_options(frame), timecode, ending})
    command.insert(command.end(), part.begin(), part.end());
  return command;
}

}  // namespace

const OutputFormat* video_format_of(const Path& path) {
  static const std::array<OutputFormat, 2> formats{
      {{".mp4", nullptr, {8, 10}, {}, 32, 0, ColourTags::code_points},
       {".mov", nullptr, {10}, 10, 32, 0, ColourTags::code_points}}};
  const auto* found =
      std::ranges::find(formats, lower_case(path.extension().string()), &OutputFormat::extension);
  return found != formats.end() ? found : nullptr;
}

VideoFrame VideoFrame::of(const OutputFormat& format, const OutputImage& image) {
  if (!cicp_of(image.signal)) wrong_call("a video cannot be tagged as {}", image.signal.describe());
  if (image.signal.is_absolute() && image.depth_bits == 8)
    wrong_call({"use", {"depth", "10"}}, "HDR video needs 10 bits");
  const auto even = [](int side) { return side + side % 2; };
  VideoFrame frame{{even(image.extent.width), even(image.extent.height)},
                   image.signal,
                   image.pixel_aspect,
                   image.depth_bits,
                   format.extension == ".mp4"};
  const std::size_t plane_bytes =
      std::size_t{frame.depth_bits == 8 ? 1U : 2U} * frame.extent.width * frame.extent.height;
  frame.planes.resize(plane_bytes * (frame.halves_chroma_rows ? 3 : 4) / 2);
  for_each_band(image.extent.height, even(image.band_rows), [&](int y, int count) {
    // By way of a PNG's codes, so that a video of rendered frames is the video of their sources.
    const Image codes =
        Image::planar({image.extent.width, count}, 3, frame.depth_bits == 8 ? Sample::u8 : Sample::u16);
    const Image band = Image::planar(codes.extent, 3);
    image.render(y, codes);
    copy_pixels(codes, band);
    (frame.depth_bits == 8 ? pack_ycbcr<std::uint8_t> : pack_ycbcr<std::uint16_t>)(band, y, frame);
  });
  return frame;
}

void VideoFile::check(const VideoFrame& frame) const {
  if (ffmpeg_ && kind_of(frame) != kind_) fail("it gives {}, but the video is {}", kind_of(frame), kind_);
}

void VideoFile::add(const VideoFrame& frame) {
  check(frame);
  if (!ffmpeg_ && !is_installed("ffmpeg"))
    fail("a video needs the program ffmpeg, which is not on the PATH; {}", how_to_get_ffmpeg());
  if (!ffmpeg_) ffmpeg_.emplace(ffmpeg_command(frame, time_, file_.draft()));
  kind_ = kind_of(frame);
  ffmpeg_->write(frame.planes);
}

void VideoFile::finish() {
  if (!ffmpeg_) fail("there is no frame to make a video of");
  const std::string words = ffmpeg_->finish().last_words();
  if (!is_whole_movie(file_.draft()))
    fail("cannot write {}: ffmpeg cut it short{}{}", file_.target().string(), words.empty() ? "" : ": ",
         words);
}

}  // namespace tonemill
