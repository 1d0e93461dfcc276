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

  /// For each row, 1 if the `stencil_margin` pixels from column `x` may hold light. Null if they lie outside.
  [[nodiscard]] const std::uint8_t* lit_rows(int x) const {
    if (x <= -stencil_margin || x >= image.extent.width) return nullptr;
    return &lit_[std::size_t{1} * ((x + stencil_margin) / stencil_margin) * image.extent.height];
  }

 private:
  Image padded_;
  std::vector<std::uint8_t> lit_;  ///< For each pair of neighbouring runs, a column.

 public:
  const Image image;
};

/// Fills `to` with the rows from `top` down.
void apply_stencil(const Stencil& stencil, const StencilInput& from, int top, const Image& to);

}  // namespace tonemill::cpu
