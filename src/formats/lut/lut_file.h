#pragma once

#include <string>

#include "core/files.h"
#include "core/lut.h"

namespace tonemill {

/// Any LUT that we read, recognised by content. `layout` and `index` are those of the `lut` stage.
Lut read_lut(const Path& path, const std::string& layout = "auto", int index = 0);

}  // namespace tonemill
