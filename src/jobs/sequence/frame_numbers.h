#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/files.h"
#include "core/text.h"
#include "engine/timeline.h"
#include "tonemill/report.h"

namespace tonemill {

// Frame numbers in file names, and sets of them.

/// A file name with a place for a frame number.
struct FramePattern {
  Path folder;
  std::string before;
  int width = 1;
  std::string after = {};

  /// From the last `####`, `@@@@`, `%04d` or `$F4` in the name.
  static std::optional<FramePattern> typed(const Path& path);
  /// Around the last number in a file's name.
  static std::optional<FramePattern> of_file(const Path& path);

  /// However the number is padded.
  [[nodiscard]] std::optional<FrameNumber> number_in(const Path& path) const;
  [[nodiscard]] Path path_of(FrameNumber number) const;
  [[nodiscard]] std::string text() const;
};

struct FrameRun {
  FrameNumber first, last;

  [[nodiscard]] FrameNumber count() const { return last - first + 1; }
};

/// 1-100, 1-100x5, -10--1, or several with commas between. Ascending, each once.
std::vector<FrameNumber> parse_frames(std::string_view typed);

/// As `parse_frames` reads them, shortened if there are many.
std::string describe_runs(const std::vector<FrameRun>& runs);
std::string describe_gap(const Gap& gap);

/// Share `index`, from 1, of `count`. Frames are dealt out in turn by their numbers, so that a frame's share
/// does not depend on which others exist.
struct Shard {
  int index = 1;
  int count = 1;

  static Shard parse(std::string_view typed);

  [[nodiscard]] bool holds(FrameNumber number) const { return (number - index) % count == 0; }
};

}  // namespace tonemill
