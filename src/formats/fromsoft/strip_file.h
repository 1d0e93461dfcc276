#pragma once

#include <string>

#include "core/files.h"
#include "core/image.h"

namespace tonemill {

/// From a PNG or DDS of its own.
Image read_lone_strip(const Path& path);

/// The file of an unpacked package that holds the strip of this id and map.
Path strip_in_folder(const Path& folder, int lut_id, const std::string& map);

/// From a package by its id and map, or from a file of its own.
Image read_grading_strip(const Path& path, int lut_id, const std::string& map);

}  // namespace tonemill
