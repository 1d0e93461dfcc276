#pragma once

// One picture of a render, whether it is the only one or part of a batch.

#include <string>
#include <vector>

#include "engine/file_target.h"
#include "products/look_choice.h"
#include "tonemill/report.h"

namespace tonemill {

struct PictureJob {
  Names sources;  ///< One file, or its samples, or renders to merge.
  RenderOptions options;
  InputFiles files;
  Timeline timeline = {};
  std::optional<FrameNumber> frame = {};  ///< If it is known without its name.

  [[nodiscard]] std::optional<FrameNumber> frame_number() const;
  /// With the look as it is before it is aimed at a display, which is the target's affair.
  [[nodiscard]] LookOptions look_options() const;
  [[nodiscard]] std::vector<Subject> subjects() const;
  [[nodiscard]] Target target_for(const OutputFormat& format) const;

  /// A digest of all that decides what a meter sees: the program, the look, the options and every file read.
  [[nodiscard]] std::string scene_recipe(const Subject& subject) const;
  /// The same for the picture.
  [[nodiscard]] std::string recipe(const Subject& subject) const;
};

/// Which layer, colour space and look were taken, then what the look's source has to say.
Notes notes_on_choice(const Subject& subject, const Pipeline& pipeline);

struct Destination {
  Path path;
  Naming naming = Naming::typed_picture;
  bool is_in_batch = false;               ///< Then its recipe is recorded, and can be resumed from.
  std::vector<Destination> further = {};  ///< For the options' further outputs, unless they are as typed.
};

FileReport render_picture(const PictureJob& job, const Destination& destination, const OutputFiles& outputs);

}  // namespace tonemill
