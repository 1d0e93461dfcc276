#pragma once

// Writing an OpenColorIO config.

#include <array>
#include <optional>

#include "core/files.h"
#include "core/text.h"

namespace tonemill {

/// Four rows of four, from linear Rec.709.
using OcioMatrix = std::array<double, 16>;

struct OcioViews {
  struct Table {
    bool is_hdr;
    std::string file;     ///< Beside the config.
    OcioMatrix to_input;  ///< To the light that it takes.
  };

  std::string name;
  std::vector<Table> tables = {};
  OcioMatrix to_aces, to_acescg, to_rec2020;
};

struct OcioConfigText {
  std::string text;
  Names displays;  ///< That have the view.
};

/// A small config with the views, or a copy of `base` with them. That still finds the files of `base` where
/// they are.
OcioConfigText ocio_config_with(const OcioViews& views, const std::optional<Path>& base);

}  // namespace tonemill
