#pragma once

#include "backends/renderer.h"

namespace tonemill {

/// Vectors of float, in bands, on every thread. `TONEMILL_DISABLE=merge_sums,fit_curves` in the environment
/// switches optimisations off.
std::unique_ptr<Renderer> make_cpu_renderer(Plan plan);

}  // namespace tonemill
