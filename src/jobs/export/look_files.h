#pragma once

#include <optional>
#include <string>

#include "products/look_choice.h"

namespace tonemill {

struct ImportJob {
  Names paths = {};  ///< Later files override earlier ones.
  ImportOptions options = {};
  Path output = {};
  bool overwrite = false;
  std::optional<std::string> element = {};  ///< For the look to take from each render.
};

/// Writes another program's settings as a look file. Returns what the user should know.
Notes import_to_file(const ImportJob& job);

struct ExportJob {
  LookOptions look = {};
  Path output = {};
  /// Another program's file, whose other settings are kept. If it is the output too, it is edited in place.
  std::optional<std::string> base = {};
  bool overwrite = false;
};

/// Writes the look as a look file or as another program's settings, by the end of the name.
Notes export_look(const ExportJob& job, const InputFiles& files = {});

}  // namespace tonemill
