#pragma once

#include <functional>
#include <optional>
#include <string>

#include "engine/alpha_policy.h"
#include "engine/input_files.h"
#include "engine/survey.h"

namespace tonemill {

/// A picture that is ready for a look, from a file, several files or memory.
struct Scene {
  ImageFile file;
  int sample_images = 1;
  std::function<SecondPicture(const std::string& name)> other_layer = {};
  /// Set by `surveyed`, so that no render has to look again.
  std::optional<Findings> findings = {};
  std::optional<AlphaSurvey> alpha = {};
  std::optional<double> peak_nits = {};

  [[nodiscard]] SceneDescription description() const;
  /// In memory, for a job that renders it, or parts of it, again and again.
  [[nodiscard]] Scene surveyed() const;
  /// For an `InputOptions::crop`.
  [[nodiscard]] Scene cropped(const std::string& typed) const;
};

/// For an `InputOptions::input_space`.
void override_signal(Signal& signal, const std::string& space);
/// That, or else its ICC profile, and the options' white.
void take_input_options(ImageFile& image, const InputOptions& options);

/// Fails unless we know what its numbers mean.
void check_colours(const ImageFile& image);

/// With the options' layer, colour space and white.
ImageFile open_input(const Path& path, const InputOptions& options, const InputFiles& files);

Scene scene_of(const ImageFile& file, const InputOptions& options, const InputFiles& files);

/// One file, or with the option `samples` one for each sample of a pixel.
Scene open_scene(const Names& paths, const InputOptions& options, const InputFiles& files);

}  // namespace tonemill
