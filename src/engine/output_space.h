#pragma once

#include "engine/input_files.h"

namespace tonemill {

/// What an `OutputOptions::output_space` names.
struct OutputSpace {
  Signal signal;
  std::string profile = {};                 ///< The user's own.
  std::shared_ptr<const Lut> encoder = {};  ///< From `signal` to that profile, if they differ.

  static OutputSpace named(const std::string& typed, const InputFiles& files);
};

}  // namespace tonemill
