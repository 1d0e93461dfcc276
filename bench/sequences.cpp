#include "core/fail.h"
#include "sections.h"
#include "timing.h"

namespace tonemill::bench {

void sequences(const Setup& setup) {
  const std::string program = setup.programs / "tonemill";
  const Path folder = setup.scratch / "sequence";
  const std::string frame = folder / "1080p.exr";
  const std::string large = folder / "large.exr";
  remove_all(folder);
  make_folder(folder / "ffmpeg");
  time_program(
      {"oiiotool", setup.frame, "--resize", "1920x1080", "-d", "half", "--compression", "zip", "-o", frame});
  // Stacked: an enlarged picture would be smoother, and copies side by side would compress into each other.
  Names stack{"oiiotool", setup.frame};
  stack.insert(stack.end(), 9, "--dup");
  stack.insert(stack.end(), {"--mosaic", "1x10", "-d", "half", "--compression", "zip", "-o", large});
  time_program(stack);
  for (int number = 1; number <= 1000; ++number)
    create_hard_link(frame, folder / fmt::format("f.{:04}.exr", number));

  const std::string frames = folder / "f.%04d.exr";
  const auto ours = [&](const std::string& input, const Names& options) -> Contender {
    Names command{program, "render", input, "-o", folder / "out/"};
    command.insert(command.end(), options.begin(), options.end());
    return [command] { return time_program(command); };
  };
  const Contender ffmpeg = [&] {
    return time_program({"ffmpeg", "-nostdin", "-y", "-i", frames, "-frames:v", "100", "-vf", ffmpeg_filter,
                         "-compression_level", "1", "-pred", "up", folder / "ffmpeg/f.%04d.png"});
  };
  const std::vector<Run> runs = race({ffmpeg, ours(frames, {"--frames", "1-100"})}, 3);
  fmt::print("100 frames of 1080p, EXR to PNG\n");
  fmt::print("  {:<44}{:7.1f} a second {:5.0f} MiB\n", "ffmpeg, Hable", 1e5 / runs[0].milliseconds,
             runs[0].peak_mib);
  fmt::print("  {:<44}{:7.1f} a second {:5.0f} MiB  {:.1f} times as fast\n", "tonemill, gt7",
             1e5 / runs[1].milliseconds, runs[1].peak_mib, runs[0].milliseconds / runs[1].milliseconds);
  for (const char* range : {"1-10", "1-1000"})
    fmt::print("  frames {:<37}{:22.0f} MiB\n", range, ours(frames, {"--frames", range})().peak_mib);

  const std::vector<Run> stills = race({ours(setup.frame, {}), ours(large, {})});
  fmt::print(
      "A still with ten times the pixels: {:.0f} ms and {:.0f} MiB, {:.1f} times the 4K frame's time\n",
      stills[1].milliseconds, stills[1].peak_mib, stills[1].milliseconds / stills[0].milliseconds);
  remove_all(folder);
}

}  // namespace tonemill::bench
