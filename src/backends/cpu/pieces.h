#pragma once

// Reading a curve's table over a strip, which is most of a tone mapper's time.

#include "backends/curve_fit.h"

namespace tonemill::cpu {

/// Both give the same bits. Gathers take half the time on a recent Xeon with AVX-512, and twice it on Zen 3.
enum class Fetch { loads, gathers };

/// Found by a race, once for each SIMD target: no feature flag tells, and microcode can change it.
Fetch quicker_fetch();

/// Runs on to the end of a vector. Returns whether every piece was there; `out` is NaN where one was not.
bool read_pieces(const CurveTable& table, Fetch fetch, const float* in, float* out, int count);

}  // namespace tonemill::cpu
