#pragma once

// What a stage's file includes. A stage declares itself and writes its formula; it never sees a back end.

#include <optional>
#include <string>

#include "core/signal.h"
#include "graph/functions.h"
#include "graph/matrix.h"
#include "stages/context.h"
#include "stages/parameter.h"

namespace tonemill {

enum class Fidelity {
  exact,        ///< A published formula.
  derived,      ///< Recovered, and in agreement with published measurements.
  approximate,  ///< A stand-in.
};

/// The signal that a stage works on.
struct Takes {
  std::optional<Primaries> primaries = {};  ///< Any, if not set.
  bool encoded_too = false;
  bool premultiplied = false;  ///< It mixes neighbours, so alpha must be in the colour.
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
  std::optional<Referred> gives = {};  ///< Set by a tone mapper.
  Value (*build)(Context& s, const Value& c) = nullptr;
  /// An approximate stage that is exact at some settings calls `Context::is_approximate` at the others.
  bool says_when_approximate = false;
  /// Its input holds several samples for each pixel, so it makes the picture smaller.
  bool resolves_samples = false;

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
