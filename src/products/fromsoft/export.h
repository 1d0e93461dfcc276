#pragma once

#include "products/fromsoft/import.h"

namespace tonemill {

struct ModRequest {
  Game game;
  std::int32_t value_id = 0;
  std::optional<double> hour = {};  ///< With none, the changes are made at every key.
};

struct Mod {
  std::string bytes;
  Names notes;  ///< Each value that was written, and each that could not be.
};

/// A GPARAM, out of its wrapper, with what has been changed in a look: since its import, or if it was not
/// imported, from that file's own look.
Mod modded_gparam(const std::string& base, const Look& look, const ModRequest& request);

}  // namespace tonemill
