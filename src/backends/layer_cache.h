#pragma once

#include <string>

#include "core/recent.h"
#include "core/row_source.h"

namespace tonemill {

struct KeptLayer {
  Image pixels;
  Sources sources;  ///< Its digest may stand on their addresses.
};

/// Whole layers by a digest of their content, so that a changed look works out only what follows the change.
/// The cost is in bytes.
using LayerCache = Recent<std::string, KeptLayer>;

}  // namespace tonemill
