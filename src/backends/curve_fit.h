#pragma once

// A costly function of one number, as straight pieces chosen by the top bits of that number's float.

#include <span>
#include <vector>

#include "graph/graph.h"

namespace tonemill {

/// At its middle a piece is within this fraction of the output, and of what the same change of the input
/// would do. Around a kink it can be three times as far.
inline constexpr double curve_tolerance = 2e-5;

struct CurveTable {
  /// Piece `bits(x) >> shift` gives `slope * x + intercept`.
  int shift = 0;
  /// Slope and intercept for every float, negative ones too, so that reading needs no clamp. A piece that
  /// missed the tolerance holds NaN, and its pixels take the exact instructions.
  std::vector<float> pieces;
};

/// `function` reads channel 0 of layer 0.
CurveTable fit_curve(const Graph& function, std::span<const double> uniforms);

struct CurveChoice {
  bool with_uniforms = true;
  /// Where one logarithm or power is as quick as a table, as on a GPU, a curve needs several.
  bool needs_several = false;
};

/// For each step of a graph of single numbers, the earlier step of which it is a costly function alone, or
/// -1.
std::vector<int> find_curves(const Graph& graph, CurveChoice choice);
std::vector<int> no_curves(const Graph& graph);

}  // namespace tonemill
