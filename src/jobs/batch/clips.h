#pragma once

#include "jobs/batch/frame_numbers.h"

namespace tonemill {

// From what the user typed to files, in order, with the sequences among them.

/// A sequence, or one still.
struct Clip {
  struct File {
    Path path;
    std::optional<FrameNumber> number;
  };

  std::optional<FramePattern> sequence;
  std::vector<File> files;

  [[nodiscard]] std::string name() const { return sequence ? sequence->text() : files[0].path.string(); }
  /// The frames that it lacks among `wanted`, or else between its ends. An even step between frames is no
  /// gap.
  [[nodiscard]] std::vector<FrameRun> gaps(const std::optional<std::vector<FrameNumber>>& wanted) const;
};

/// Which numbered files, among those of a folder, a glob or a list, are the frames of a sequence.
enum class Numbered {
  never,
  when_padded,  ///< To three digits or more, with few numbers left out. room1 and room2 are stills.
  always,
};

/// Each input is a file, a folder, a pattern with a frame number, or a glob. A name that exists is never a
/// pattern.
std::vector<Clip> find_clips(const Names& inputs, Numbered numbered);

/// Whether an input can only mean one file.
bool is_plain_file(const std::string& input);

}  // namespace tonemill
