#pragma once

#include <cmath>

#include "core/fail.h"
#include "exr_files.h"
#include "formats/image_file.h"
#include "support.h"

namespace tonemill::test {

/// A folder in which to write frames and run the program on them.
class WithFrames : public InFolder {
 protected:
  static Path frame_name(int number) { return fmt::format("in/shot.{:04}.exr", number); }

  /// One picture at each of these exposures, numbered from `first`.
  static void write_frames(const std::vector<double>& stops, int first = 1, Extent extent = {32, 16}) {
    make_folder("in");
    for (const double each : stops)
      write_image(frame_name(first++), random_image(extent, each - 3.5, each - 1.5), {}, 32);
  }

  static Outcome run(const std::string& command, int status = 0) {
    Outcome outcome = shell(command);
    EXPECT_EQ(outcome.status, status) << command << "\n" << outcome.err;
    return outcome;
  }

  /// In whole codes of 8 bits.
  static std::vector<int> codes_at(const Path& path, int x, int y) {
    const Image image = read_image(path);
    std::vector<int> codes(image.channel_count);
    for (int c = 0; c < image.channel_count; ++c)
      codes[c] = static_cast<int>(std::lround(255 * image.get(x, y, c)));
    return codes;
  }

  /// An HDR10 picture, from each pixel's grey in cd/m².
  static void write_screenshot(const Path& path, Extent extent,
                               const std::function<double(int x, int y)>& nits) {
    const auto grey = [&](int x, int y) {
      const double power = std::pow(nits(x, y) / 10000, 2610.0 / 16384);  // SMPTE ST 2084.
      const double code = std::pow((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power), 78.84375);
      return Triple{code, code, code};
    };
    write_image(path, image_of(extent, grey), {.primaries = rec2020, .transfer = Transfer::pq}, 16);
  }

  /// After this, `PATH=$PWD/bin:$PATH` has an sbatch that runs its script at once, for each task. What the
  /// steps print goes to steps.log.
  static void stand_in_for_slurm() {
    make_folder("bin");
    write_file("bin/sbatch", R"(#!/bin/sh
tasks=1
while :; do case $1 in --array=1-*) tasks=${1#*=1-} ;; --*) ;; *) break ;; esac; shift; done
for task in $(seq "$tasks"); do SLURM_ARRAY_TASK_ID=$task sh "$@" >>steps.log || exit; done
echo 7
)");
    run("chmod +x bin/sbatch");
  }

  /// The visible ones, with spaces between.
  static std::string listed(const std::string& folder) {
    return shell("LC_ALL=C ls " + folder + " | xargs").out;
  }
};

}  // namespace tonemill::test
