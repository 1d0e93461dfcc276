#pragma once

#include <string>

#include "engine/input_files.h"
#include "products/corona/import.h"

namespace tonemill {

/// Whether a file is a .conf or a render that may hold Corona's settings.
bool holds_corona_settings(const Path& path, const std::string& start);

struct CoronaSettings {
  Conf conf = {};
  CoronaSearch search = {};
  Names on_lights = {};  ///< Those that could not be matched by name.

  /// The image's header, if any, then each of `paths`, then the options' own, with the later winning.
  static CoronaSettings gather(const ImageFile* image, const Names& paths, const ImportOptions& options,
                               const InputFiles& files);

  void add_file(const std::string& path, const InputFiles& files);
  /// As the option `corona` takes them.
  void add_typed(const Names& items, const InputFiles& files);
};

}  // namespace tonemill
