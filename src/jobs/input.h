#pragma once

#include <optional>
#include <string>

#include "formats/image_file.h"

namespace tonemill {

struct InputOptions {
  std::optional<std::string> layer = {};
  /// Primaries, an encoding, or both with a comma between: what the file holds, whatever its tags say.
  std::optional<std::string> space = {};
};

ImageFile open_input(const Path& path, const InputOptions& options);

/// Files that each hold one sample of every pixel, as one image with their rows dealt out in turn.
ImageFile open_samples(const Names& paths, const InputOptions& options);

/// Which layer and colour space are read, for the line that a render prints.
std::string describe_input(const ImageFile& image);

/// Refuses an output that is one of the `inputs`, under any name.
void protect_inputs(const Path& output, const Names& inputs);

}  // namespace tonemill
