#pragma once

#include "analysis/accuracy.h"
#include "colour/lut_spaces.h"
#include "graph/plan.h"
#include "jobs/capture/chart.h"
#include "look/look.h"

namespace tonemill {

/// A look that may explain a result.
struct Candidate {
  Look look;
  std::string form;
  std::optional<Lut> table = {};  ///< For the look's `lut` stage, whose file is `trial_table`.
};

inline constexpr const char* trial_table = "table";

/// The log space in which captured tables are read, and in which they hold light.
inline constexpr Lut::Log capture_shaper{1e-5, 1e4};
inline LutSpace capture_space() { return lut_space("log", {}, capture_shaper); }

/// Makes a look end on the codes of a measured file, in this encoding.
void set_output(Look& look, const Signal& measured, const std::string& encoding);

/// What stands between the look that is wanted and the codes that were measured. With neither a baseline nor
/// a linear file, the look itself makes the codes. Otherwise it is an operator, from light to light.
struct Response {
  Signal signal;  ///< Of the measured file.
  bool holds_light;
  std::optional<Lut> baseline = {};  ///< Light in `capture_shaper`, to `comparable` codes.

  [[nodiscard]] bool is_operator() const { return baseline || holds_light; }

  /// The file's codes. Linear light has none, so it gets sRGB's, which go on above 1 in even steps to a stop.
  [[nodiscard]] Value comparable(const Value& stored) const;
  /// The codes for an operator's light.
  [[nodiscard]] Value of_light(const Value& light) const;

  /// Gives `comparable` codes for a row of colours.
  [[nodiscard]] Plan plan(const Candidate& candidate, Extent extent) const;
  [[nodiscard]] Image predict(const Candidate& candidate, const Image& colours) const;
  /// In 8-bit codes, of each patch's worst channel. The lattice's purest colours, which turn the least error
  /// in a matrix into many codes, count as right.
  [[nodiscard]] Spread error(const Candidate& candidate, const Image& colours, const Image& codes) const;
};

}  // namespace tonemill
