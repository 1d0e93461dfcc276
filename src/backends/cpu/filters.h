#pragma once

#include "backends/taps.h"
#include "core/image.h"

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

/// Fills the margins of rows that `filter` takes as wrapping, from the columns between them.
void fill_wrap_margins(const Resample& filter, const Image& rows);

void filter_across(const Taps& taps, const Repetition& repetition, const Image& from, const Image& to);

}  // namespace tonemill::cpu
