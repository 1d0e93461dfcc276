#include "core/fail.h"
#include "core/notes.h"
#include "sections.h"
#include "timing.h"

namespace tonemill::bench {
namespace {

Names ffmpeg_with(const std::string& input, const std::string& options, const std::string& output,
                  Names command = {}) {
  command.insert(command.begin(), {"ffmpeg", "-nostdin", "-y"});
  append(command, {"-i", input});
  for (const std::string_view word : words(options)) command.emplace_back(word);
  command.push_back(output);
  return command;
}

}  // namespace

void clips(const Setup& setup) {
  const std::string program = setup.programs / "tonemill";
  const std::string still = setup.scratch / "hdr10.png";
  const std::string clip = setup.scratch / "hdr10.mp4";
  const std::string long_clip = setup.scratch / "long.mp4";
  const std::string out = setup.scratch / "sdr.mp4";
  time_program({program, "render", setup.frame, "--peak-nits", "1000", "-o", still});
  // A pan with a little grain, as a camera or a game gives.
  time_program(ffmpeg_with(still,
                           "-vf "
                           "loop=119:1,crop=1920:1080:7*n:3*n,scale=out_color_matrix=bt2020,format=yuv420p,"
                           "noise=c0s=2:c0f=t,format=yuv420p10le "
                           "-c:v libx265 -preset ultrafast -crf 16 -color_primaries bt2020 -color_trc "
                           "smpte2084 -colorspace bt2020nc",
                           clip));
  time_program(ffmpeg_with(clip, "-c copy", long_clip, {"-stream_loop", "4"}));

  const auto transcode = [&](const std::string& filters) -> Contender {
    return [=] {
      return time_program(ffmpeg_with(clip, "-vf " + filters + "format=yuv420p -c:v libx264 -crf 15", out));
    };
  };
  const auto ours = [&](const std::string& input) {
    return time_program({program, "render", input, "-o", out});
  };
  const std::vector<Run> runs = race({transcode(""),
                                      transcode("zscale=t=linear:npl=100,format=gbrpf32le,zscale=p=bt709,"
                                                "tonemap=hable:desat=0,zscale=t=bt709:m=bt709:r=tv,"),
                                      [&] { return ours(clip); }},
                                     3);
  fmt::print("120 frames of 1080p HDR10 to SDR H.264\n");
  const Names names{"a plain transcode", "ffmpeg, zscale and tonemap", "tonemill"};
  for (std::size_t i = 0; i < runs.size(); ++i) {
    fmt::print("  {:<44}{:7.0f} ms {:5.0f} MiB  {:.2f} times the plain one's time\n", names[i],
               runs[i].milliseconds, runs[i].peak_mib, runs[i].milliseconds / runs[0].milliseconds);
  }
  fmt::print("  {:<54} {:5.0f} MiB\n", "tonemill, 600 frames", ours(long_clip).peak_mib);
}

}  // namespace tonemill::bench
