#pragma once

#include <functional>

#include "core/image.h"
#include "graph/plan.h"

namespace tonemill::cpu {

// Images here are float, and from `Image::planar`, whose rows are padded to whole vectors.

/// Adds to the rows of `sums`, which are outputs `first_output` onward, their share of `rows`, which are
/// inputs `first_input` onward. Feeding the inputs in order gives the same bits however they are split.
void accumulate_down(const Taps& taps, const Image& rows, int first_input, const Image& sums,
                     int first_output);

/// A run of outputs whose weights repeat, as those of a blur, a halving or a doubling do away from the edges.
struct Repetition {
  int outputs = 1;  ///< In a period ...
  int inputs = 1;   ///< ... over which the taps move on by this many.
  int begin = 0;
  int end = 0;

  /// Empty if the weights do not repeat.
  static Repetition in(const Taps& taps);
};

void filter_across(const Taps& taps, const Repetition& repetition, const Image& from, const Image& to);

/// The zeros that a stencil's input needs on its left and on its right.
inline constexpr int stencil_margin = 64;

/// A stencil's input. Glare's is mostly black, so it knows which runs of its rows can be skipped.
class StencilInput {
 public:
  StencilInput(Extent extent, int channel_count);

  /// Has `fill` write some rows. Different rows can be filled at once.
  void fill_rows(int y, int count, const std::function<void(const Image&)>& fill);

  /// Whether the `stencil_margin` pixels from (x, y), which may lie anywhere, hold any light.
  [[nodiscard]] bool is_lit(int x, int y) const {
    if (y < 0 || y >= image.extent.height || x <= -stencil_margin || x >= image.extent.width) return false;
    const std::size_t run = y * runs_in_row_ + (x + stencil_margin) / stencil_margin;
    return (lit_runs_[run] | lit_runs_[run + 1]) != 0;
  }

 private:
  Image padded_;
  std::size_t runs_in_row_;
  std::vector<std::uint8_t> lit_runs_;

 public:
  const Image image;
};

/// Fills `to` with the rows from `top` down.
void apply_stencil(const Stencil& stencil, const StencilInput& from, int top, const Image& to);

}  // namespace tonemill::cpu
