#pragma once

#include <OpenEXR/ImfForward.h>

#include "core/files.h"
#include "core/row_source.h"
#include "formats/exr/layers.h"

namespace tonemill {

/// Newer versions of the library also print their errors, unless they are told not to.
std::unique_ptr<Imf::MultiPartInputFile> open_exr_parts(const Path& path);

/// One layer's data window. Each reading thread opens the file for itself.
Source exr_pixels(const Path& path, const Imf::Header& header, const ExrLayer& layer);

/// For a catch block: throws the exception that OpenEXR raised as an `Error`.
[[noreturn]] void rethrow_exr_failure();

}  // namespace tonemill
