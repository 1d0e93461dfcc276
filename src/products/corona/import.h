#pragma once

#include "core/files.h"
#include "formats/corona/conf.h"
#include "products/imported.h"

namespace tonemill {

/// Puts `later` over `conf`. A later stack also replaces the earlier settings of single operators.
void override_conf(Conf& conf, const Conf& later);

/// A header's settings. Where it has a stack, the older flat keys beside it are not used.
Conf conf_of_header(const std::map<std::string, std::string>& attributes, const std::string& name);

struct CoronaSearch {
  std::vector<Path> lut_folders = {};
  bool skip_missing = false;  ///< Switch off what is unknown or cannot be found, instead of failing.
};

Imported import_corona(const Conf& conf, const CoronaSearch& search);

struct ExportedConf {
  Conf conf;
  Names notes = {};
};

/// A look of Corona's stages, over the settings in `base` that a look does not hold.
ExportedConf export_corona(const Look& look, const Conf& base);

}  // namespace tonemill
