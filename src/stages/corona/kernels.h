#pragma once

// Corona's two lens kernels.

#include "graph/evaluate.h"
#include "stages/spatial/lens.h"

namespace tonemill::stages {

/// 1 / (1 + (d / a)²)^1.25, scaled to a sum of 1, with an `a` for each channel.
LensKernel moffat_kernel(Extent extent, const Triple& a_pixels);

/// Lines whose weight at a distance of d pixels is 0.033 / d^2.43.
LensKernel power_law_kernel(Extent extent, const Lines& lines);

}  // namespace tonemill::stages
