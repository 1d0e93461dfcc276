#include "formats/video/probe.h"

#include <nlohmann/json.hpp>

#include <cmath>
#include <regex>

#include "core/fail.h"
#include "core/notes.h"
#include "core/process.h"

namespace tonemill {
namespace {

using ProbeJson = nlohmann::json;

Ratio ratio_in(const ProbeJson& part, const char* key) {
  const std::string text = part.value(key, "");
  const std::vector<std::string_view> sides = split(text, "/");
  const auto side = [&](std::size_t i) {
    const double number = i < sides.size() ? parse_number(sides[i]).value_or(0) : 0;
    return number >= 1 && number < 0x1p31 ? static_cast<std::int64_t>(number) : 0;
  };
  return side(1) > 0 ? Ratio{side(0), side(1)} : Ratio{0, 1};
}

double decimal_in(const ProbeJson& part, const char* key) {
  const double number = parse_number(part.value(key, "")).value_or(0);
  return number > 0 && number < 1e9 ? number : 0;
}

/// ffmpeg's names stand in the order of H.273's code points, of which 2 is for what is not stated.
int code_point(const ProbeJson& stream, const char* key, std::string_view names) {
  const std::vector<std::string_view> known = words(names);
  const auto found = std::ranges::find(known, stream.value(key, ""));
  return found != known.end() ? static_cast<int>(found - known.begin()) : 2;
}

std::optional<Signal> signal_of_stream(const ProbeJson& stream) {
  Cicp cicp{
      code_point(stream, "color_primaries",
                 "- bt709 - - bt470m bt470bg smpte170m smpte240m film bt2020 smpte428 smpte431 smpte432"),
      code_point(stream, "color_transfer",
                 "- bt709 - - bt470m bt470bg smpte170m smpte240m linear log100 log316 iec61966-2-4 bt1361e "
                 "iec61966-2-1 bt2020-10 bt2020-12 smpte2084 smpte428 arib-std-b67")};
  if (cicp.transfer == 2 && cicp.primaries != 2) cicp.transfer = 1;
  return signal_if_specified(cicp);
}

YcbcrMatrix matrix_of_stream(const ProbeJson& stream, const Signal& signal) {
  constexpr YcbcrMatrix bt601{6, 0.299, 0.114};
  constexpr int most_sd_width = 1024;
  const std::string name = stream.value("color_space", "unknown");
  if (name == "bt709") return ycbcr_matrix_for({});
  if (name == "bt2020nc") return ycbcr_matrix_for({.primaries = rec2020});
  if (name == "bt470bg" || name == "smpte170m") return bt601;
  if (name != "unknown" && name != "reserved")
    fail("its colours are stored as {}, which Tonemill does not read", excerpt(name));
  const bool is_sd = stream.value("width", 0) <= most_sd_width && stream.value("height", 0) <= 576;
  return is_sd && !signal.is_absolute() ? bt601 : ycbcr_matrix_for(signal);
}

/// The stream's own format if we can unpack it, and otherwise one that loses nothing.
void choose_layout(const ProbeJson& stream, ClipProbe& probe) {
  const std::string stored = excerpt(stream.value("pix_fmt", ""));
  const auto holds = [&](const char* pattern) { return std::regex_search(stored, std::regex(pattern)); };
  PlaneLayout& layout = probe.layout;
  layout = {.depth_bits = 16,
            .halves_chroma_columns = false,
            .halves_chroma_rows = false,
            .has_alpha = holds("yuva|rgba|bgra|argb|abgr|gbrap|^ya|pal8")};
  if (!holds("yuv|yvy|^nv|^p[024]1")) {
    probe.pixel_format = layout.has_alpha ? "gbrap16le" : "gbrp16le";
    // Widened by way of a shift, 8-bit white would fall short of 16-bit white.
    if (holds("(9|10|12|14|16|32|48|64)[lb]e$")) return;
    probe.pixel_format = layout.has_alpha ? "gbrap" : "gbrp";
    layout.depth_bits = 8;
    return;
  }
  layout.matrix = matrix_of_stream(stream, probe.picture.signal);
  layout.is_full_range = stream.value("color_range", "") == "pc";
  probe.pixel_format = layout.has_alpha ? "yuva444p16le" : "yuv444p16le";
  std::smatch parts;
  if (!std::regex_match(stored, parts, std::regex("yuv[ja]?(420|422|444)p(?:(9|10|12|14|16)le)?"))) return;
  probe.pixel_format = stored;
  layout.depth_bits = parts[2].matched ? std::stoi(parts[2]) : 8;
  layout.halves_chroma_columns = parts[1] != "444";
  layout.halves_chroma_rows = parts[1] == "420";
  layout.chroma_between_columns = stream.value("chroma_location", "") == "center";
  layout.chroma_between_rows = stream.value("chroma_location", "") != "topleft";
}

void take_side_data(const ProbeJson& part, StatedLight& light) {
  for (const ProbeJson& data : part.value("side_data_list", ProbeJson::array())) {
    if (data.value("max_content", 0) > 0)
      light.levels = {data.value("max_content", 0.0), data.value("max_average", 0.0)};
    if (const double nits = ratio_in(data, "max_luminance").value(); nits > 0) light.display_peak_nits = nits;
    if (data.value("dv_profile", 0) == 5)
      fail("it is Dolby Vision profile 5, which has no HDR10 or HLG picture to read");
  }
}

void take_tags(const ProbeJson& part, ClipProbe& probe) {
  const ProbeJson tags = part.value("tags", ProbeJson::object());
  for (const auto& [key, value] : tags.items()) {
    const std::string name = lower_case(key);
    if (std::ranges::count(words("title artist copyright comment creation_time"), name) > 0)
      probe.credits[name] = value;
    if (name == "location" || name.ends_with("location.iso6709")) probe.location = value;
    if (name == "timecode") probe.picture.timecode = value;
  }
}

void take_credits(ClipProbe& probe) {
  std::map<std::string, std::string> credits = probe.credits;
  Metadata& metadata = probe.picture.metadata;
  metadata.add(Exif::artist, credits["artist"]);
  metadata.add(Exif::copyright, credits["copyright"]);
  metadata.add(Exif::description, credits["comment"]);
  metadata.add_date(credits["creation_time"]);
}

/// By libavformat's version, since a build's own may be only a date. These are those of ffmpeg 5.1 and 6.1.
Names exact_timing_for(const ProbeJson& report) {
  std::pair version(0, 0);
  for (const ProbeJson& library : report.value("library_versions", ProbeJson::array())) {
    if (library.value("name", "") == "libavformat") version = {library.at("major"), library.at("minor")};
  }
  return {version >= std::pair(59, 27) ? "-fps_mode" : "-vsync", "passthrough", "-enc_time_base:v",
          version >= std::pair(60, 16) ? "demux" : "-1"};
}

ClipProbe probe_of_report(const ProbeJson& report) {
  const ProbeJson& streams = report.at("streams");
  const auto video = std::ranges::find_if(streams, [](const ProbeJson& stream) {
    return stream.value("codec_type", "") == "video" &&
           stream.value("/disposition/attached_pic"_json_pointer, 0) == 0;
  });
  if (video == streams.end()) fail("it holds no video");
  if (!video->contains("pix_fmt")) fail("damaged, or ffmpeg has no decoder for its video");
  checked_extent(video->at("width"), video->at("height"));

  ClipProbe probe{.stream_index = video->at("index"), .exact_timing = exact_timing_for(report)};
  ImageFile& picture = probe.picture;
  picture = {.format = "video, " + video->value("codec_name", ""),
             .channels = {"R", "G", "B"},
             .signal = signal_of({1, 1})};
  picture.tag([&] { return signal_of_stream(*video); });
  choose_layout(*video, probe);
  if (!probe.layout.matrix && !picture.is_tagged) picture.signal.transfer = Transfer::srgb;
  picture.alpha = probe.layout.has_alpha ? Alpha::straight : Alpha::none;
  picture.packed_code_bits = probe.layout.depth_bits;
  for (const ProbeJson& frame : report.value("frames", ProbeJson::array()))
    take_side_data(frame, picture.light);
  take_side_data(*video, picture.light);
  take_tags(*video, probe);
  take_tags(report.at("format"), probe);
  take_credits(probe);

  const auto is_usable = [](Ratio rate) {
    return rate.value() >= lowest_frames_per_second && rate.value() < highest_frames_per_second;
  };
  const Ratio mean = ratio_in(*video, "avg_frame_rate");
  const Ratio finest = ratio_in(*video, "r_frame_rate");
  probe.frames_per_second = is_usable(mean) ? mean : Ratio{25, 1};
  if (is_usable(finest) && (!is_usable(mean) || finest.value() < 1.5 * mean.value()))
    probe.frames_per_second = finest;
  picture.frames_per_second = probe.frames_per_second.value();

  ClipFacts& clip = picture.clip.emplace();
  clip.seconds = decimal_in(video->contains("duration") ? *video : report.at("format"), "duration");
  const double count = decimal_in(*video, "nb_frames");
  clip.frame_count = std::llround(count > 0 ? count : clip.seconds * probe.frames_per_second.value());
  for (const ProbeJson& stream : streams) {
    if (stream.value("codec_type", "") == "audio") clip.sound.push_back(stream.value("codec_name", ""));
  }
  probe.is_mpeg_stream = report.at("format").value("format_name", "").starts_with("mpeg");
  return probe;
}

/// Options that open this file and nothing else: no playlist, and no network.
Names ffmpeg_input(const Path& path) {
  return {"-protocol_whitelist",
          "file",
          "-format_whitelist",
          "mov,matroska,avi,mpegts,mpeg,mxf,flv,asf,ogg,ivf,nut,yuv4mpegpipe,h264,hevc,obu,mpegvideo,dv",
          "-i",
          ffmpeg_file_name(path)};
}

}  // namespace

Names ffmpeg_program(const std::string& name) {
  if (!is_installed(name))
    fail("a video needs the program {}, which is not on the PATH; {}", name, how_to_get_ffmpeg());
  return {name, "-loglevel", "error"};
}

std::string ffmpeg_file_name(const Path& path) { return "file:" + absolute_path(path).string(); }

Names ClipProbe::as_input(int index) const {
  Names options = ffmpeg_input(path);
  // There it counts time from the start of only the streams in use, which would part the picture from the
  // sound.
  if (is_mpeg_stream)
    append(options, {"-map", fmt::format("{}:v", index), "-map", fmt::format("{}:a?", index), "-c", "copy",
                     "-f", "null", "-"});
  return options;
}

ClipProbe ClipProbe::from_json(std::string_view report) {
  try {
    return probe_of_report(ProbeJson::parse(report));
  } catch (const ProbeJson::exception& error) {
    fail("ffprobe's report cannot be read: {}", excerpt(error.what()));
  }
}

ClipProbe ClipProbe::of(const Path& path) {
  Names command = ffmpeg_program("ffprobe");
  // HDR10's levels may stand only in the first frame.
  append(command, {"-of", "json", "-show_library_versions", "-show_streams", "-show_format", "-show_frames",
                   "-read_intervals", "%+#2"});
  append(command, ffmpeg_input(path));
  const Process::Ending ending = Process(command).wait();
  if (ending.kind != Process::Ending::Kind::succeeded)
    fail("truncated, damaged or no video that ffmpeg reads: {}", plain_ffmpeg_words(ending));
  ClipProbe probe = from_json(ending.output);
  probe.path = probe.picture.path = path;
  return probe;
}

std::string plain_ffmpeg_words(const Process::Ending& ending) {
  const std::string first_line =
      printable(ending.errors.substr(0, std::min<std::size_t>(ending.errors.find_first_of("\r\n"), 300)));
  return first_line.empty() ? ending.last_words()
                            : std::regex_replace(first_line, std::regex(R"(^(\[.*\] |file:.*: ))"), "");
}

}  // namespace tonemill
