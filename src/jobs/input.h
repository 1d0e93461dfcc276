#pragma once

#include <optional>
#include <string>

#include "formats/image_file.h"

namespace tonemill {

/// Pictures that stay in memory, for a job that reads the same ones again and again. One thread at a time.
class KeptPictures {
 public:
  /// The same picture, over its display window.
  ImageFile in_memory(ImageFile file);

 private:
  std::string stamp_;
  std::map<std::string, Source> layers_;  ///< Of one file, as it was then.
};

struct InputOptions {
  std::optional<std::string> layer = {};
  /// Primaries, an encoding, or both with a comma between: what the file holds, whatever its tags say.
  std::optional<std::string> space = {};
  KeptPictures* kept = nullptr;
};

/// For an `InputOptions::space`.
void override_signal(Signal& signal, const std::string& space);

ImageFile open_input(const Path& path, const InputOptions& options);

/// Files that each hold one sample of every pixel, as one image with their rows dealt out in turn.
ImageFile open_samples(const Names& paths, const InputOptions& options);

/// Which layer and colour space are read, for the line that a render prints.
std::string describe_input(const ImageFile& image);

/// Refuses an output that is one of the `inputs`, under any name.
void protect_inputs(const Path& output, const Names& inputs);

}  // namespace tonemill
