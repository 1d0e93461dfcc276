#pragma once

#include <string>

#include "engine/scene.h"

namespace tonemill {

/// What a file holds and what `render` would choose, as aligned lines or as JSON.
std::string describe_file(const Path& path, const InputOptions& options, bool as_json);

}  // namespace tonemill
