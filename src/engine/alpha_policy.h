#pragma once

// What becomes of a picture's alpha, for every front end.

#include <optional>

#include "formats/image_file.h"
#include "look/alpha.h"
#include "look/target.h"

namespace tonemill {

/// A level is how much light a pixel holds for each unit of its alpha.
struct AlphaSurvey {
  bool is_opaque = true;
  bool has_coverage = true;
  bool has_colour = true;
  double highest_level = 0;
  double widespread_level = 0;  ///< What a hundredth of the picture reaches with next to no alpha.

  /// From strips that are spread over the picture, so `is_opaque` is a guess. The two `has_` are certain.
  static AlphaSurvey of(const ImageFile& picture);

  /// For the frames of a sequence, which then all get what most of them need.
  [[nodiscard]] AlphaSurvey joined_with(const AlphaSurvey& other) const;
};

struct AlphaChoice {
  AlphaTreatment treatment;
  std::optional<Note> note = {};
};

/// What the look does that matters here.
struct LookEffects {
  double gain = 1;
  bool spreads_light = false;
};

/// False if the choice is the same whatever the picture holds.
bool needs_alpha_survey(const Target& target, Alpha kind);

AlphaChoice choose_alpha(const Target& target, Alpha kind, const AlphaSurvey& survey,
                         const LookEffects& look);

}  // namespace tonemill
