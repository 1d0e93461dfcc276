#pragma once

#include <set>

#include "jobs/sequence/frame_numbers.h"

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
  bool is_guessed = false;  ///< Nothing but their numbers made a sequence of its files.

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

/// What the user's words come to.
struct Listing {
  std::vector<Clip> sequences;  ///< Those that were typed as patterns.
  std::set<Path> loose;
  std::vector<std::pair<Path, std::string>>
      left_out;  ///< What looks like an image and is not taken, and why.

  /// Each input is a file, a folder, a pattern with a frame number, or a glob. A name that exists is never a
  /// pattern.
  static Listing of(const Names& inputs);

  [[nodiscard]] std::vector<Clip> clips(Numbered numbered) const;
};

/// Those of a folder or a glob, without the hidden ones.
std::vector<Path> files_named_by(const std::string& input);

/// For a list of files, where no shell has done it, as on Windows.
Names with_wildcards_expanded(const Names& inputs);

/// Whether an input can only mean one file.
bool is_plain_file(const std::string& input);

bool is_glob(const std::string& input);

}  // namespace tonemill
