#pragma once

// FromSoftware's grading strips, out of and into their packages.

#include <optional>
#include <string>

#include "core/files.h"
#include "core/image.h"

namespace tonemill {

/// From a package or an unpacked folder by its id and map, or from a PNG or DDS of its own.
Image read_grading_strip(const Path& path, int lut_id, const std::string& map);

struct StripJob {
  std::string package;
  std::string strip;  ///< A texture's name, or a LutSourceId.
  std::optional<std::string> replacement = {};
  Path output = {};
};

/// Writes the strip as a PNG or, given a replacement, a copy of the package that holds that instead.
void export_or_replace_strip(const StripJob& job);

}  // namespace tonemill
