#pragma once

#include "formats/image_file.h"
#include "importers/corona.h"
#include "jobs/import.h"

namespace tonemill {

/// Whether a file is a .conf or a render that may hold Corona's settings.
bool holds_corona_settings(const Path& path);

struct CoronaSettings {
  Conf conf = {};
  CoronaSearch search = {};
  Names files = {};

  /// The image's header, if any, then each of `paths`, then the options' own, with the later winning.
  static CoronaSettings gather(const ImageFile* image, const Names& paths, const ImportOptions& options);
};

}  // namespace tonemill
