#pragma once

#include <optional>
#include <string>

#include "core/files.h"
#include "importers/imported.h"

namespace tonemill {

struct ImportOptions {
  std::optional<std::string> game = {};
  std::optional<double> hour = {};
  std::optional<std::string> grading = {};
  std::vector<double> weights = {};

  Names corona = {};  ///< Properties, as `Type name = value`, and .conf files, to apply in turn.
  Names lut_folders = {};
  bool skip_missing = false;
  bool as_corona = false;  ///< Treat any image as Corona's.

  [[nodiscard]] bool is_for_games() const { return game || hour || grading || !weights.empty(); }
};

/// Whether a file is another program's settings rather than a look file.
bool is_importable(const Path& path);

/// Later files override earlier ones.
Imported import_files(const Names& paths, const ImportOptions& options);

/// Writes them as a look file. Returns what the user should know.
Names import_to_file(const Names& paths, const ImportOptions& options, const Path& output);

}  // namespace tonemill
