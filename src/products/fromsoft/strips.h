#pragma once

// FromSoftware's grading strips, out of and into their packages.

#include <optional>
#include <string>

#include "core/files.h"
#include "core/image.h"

namespace tonemill {

struct StripJob {
  std::string package;
  std::string strip;  ///< A texture's name, or a LutSourceId.
  std::optional<std::string> replacement = {};
  Path output = {};
  bool overwrite = false;
};

/// Writes the strip as a PNG or, given a replacement, a copy of the package that holds that instead.
void export_or_replace_strip(const StripJob& job);

}  // namespace tonemill
