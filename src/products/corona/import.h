#pragma once

#include "core/files.h"
#include "formats/corona/conf.h"
#include "products/imported.h"

namespace tonemill {

/// A name of the alpha releases, or of scripts, as today's.
std::string modern_name(const std::string& name);

bool has_stack(const Conf& conf);
/// A stack, or any of the flat keys that came before it.
bool has_chain(const Conf& conf);
void drop_flat_properties(Conf& conf);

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

/// What to do about a property that the base lacks, and that the look leaves at Corona's default.
enum class Defaults { written, left_out };

/// A look of Corona's stages, over the settings in `base`, of which only what differs is changed.
ExportedConf export_corona(const Look& look, const Conf& base, Defaults defaults = Defaults::written);

}  // namespace tonemill
