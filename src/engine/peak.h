#pragma once

#include "core/row_source.h"
#include "core/signal.h"

namespace tonemill {

/// The brightest channel of a PQ, HLG or scRGB picture, leaving out one pixel in ten thousand, so that a
/// glint or a cursor does not decide it. Metadata can be wrong, so this is measured.
double measure_peak_nits(const RowSource& picture, const Signal& signal);

}  // namespace tonemill
