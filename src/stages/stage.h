#pragma once

// What a stage's file includes. A stage declares itself and writes its formula; it never sees a back end.

#include <optional>
#include <string>

#include <algorithm>

#include "core/signal.h"
#include "graph/functions.h"
#include "graph/matrix.h"
#include "stages/context.h"
#include "stages/parameter.h"

namespace tonemill {

/// What a stage is for. It decides where the stage belongs in a look, and is all that other code asks of it.
enum class Role {
  light_mix,    ///< Remakes the scene from its parts, so it comes first.
  exposure,     ///< Scales scene light.
  scene_light,  ///< Does anything else to it.
  resize,       ///< Its input holds several samples for each pixel, so it makes the picture smaller.
  local_tone,   ///< Evens it out for the display, so the rest of the work on it comes first.
  primaries,    ///< Says which primaries the stages after it get.
  tone_mapper,  ///< Gives light for a display.
  grade,        ///< Works on whatever it gets, usually a display's picture.
  encoding,     ///< Goes between light and codes.
};

/// The signal that a stage works on.
struct Takes {
  std::optional<Primaries> primaries = {};  ///< Any, if not set.
  bool encoded_too = false;
  bool premultiplied = false;  ///< It mixes neighbours, so alpha must be in the colour.
  bool hdr10 = false;          ///< It is for HDR10 frames, so an untagged file that may be one is.
};

inline constexpr Takes any_signal{.encoded_too = true};
inline constexpr Takes whole_picture{.premultiplied = true};

struct Stage {
  std::string type;
  std::string summary;
  Fidelity fidelity = Fidelity::exact;
  std::string source;
  Parameters parameters = {};
  Takes takes = {};
  Role role = Role::grade;
  Value (*build)(Context& s, const Value& c) = nullptr;
  /// An approximate stage that is exact at some settings calls `Context::is_approximate` at the others.
  bool says_when_approximate = false;
  /// For a stage that reaches an HDR display: the key that takes the display's peak, in cd/m².
  std::string peak_key = {};
  Names camera_keys = {};  ///< Those whose job a meter does.
  /// Its inverse, as far as it has one, for a look that is previewed on its own screenshot.
  Value (*undo)(Context& s, const Value& c) = nullptr;
  std::string hdr_stage = {};  ///< For a tone mapper whose HDR form is another stage, at the look's end.

  [[nodiscard]] bool takes_second_picture() const {
    return std::ranges::count(parameters, "from", &Parameter::name) > 0;
  }
  [[nodiscard]] bool works_on_scene_light() const { return role <= Role::local_tone; }

  [[nodiscard]] std::string first_sentence() const {
    return summary.substr(0, (summary + " ").find(". ") + 1);
  }
};

inline Parameters operator+(Parameters first, const Parameters& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

/// Input for a curve that is defined on positive light: bounded, so that its fourth power fits a float.
inline Value positive_light(const Value& c) { return clamp(c, 0, 1e9); }

}  // namespace tonemill
