#pragma once

#include "core/image.h"
#include "graph/taps.h"

namespace tonemill::cpu {

// Images here are float, and from `Image::planar`, whose rows are padded to whole vectors.

/// Adds to the rows of `sums`, which are outputs `first_output` onward, their share of `rows`, which are
/// inputs `first_input` onward. Feeding the inputs in order gives the same bits however they are split.
void accumulate_down(const Taps& taps, const Image& rows, int first_input, const Image& sums,
                     int first_output);

void filter_across(const Taps& taps, const Image& from, const Image& to);

}  // namespace tonemill::cpu
