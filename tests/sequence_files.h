#pragma once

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

  /// The visible ones, with spaces between.
  static std::string listed(const std::string& folder) {
    return shell("LC_ALL=C ls " + folder + " | xargs").out;
  }
};

}  // namespace tonemill::test
