#pragma once

#include "backends/renderer.h"

namespace tonemill {

/// Slow and obvious: every layer whole, every pixel alone, in double, with no optimisation.
std::unique_ptr<Renderer> make_reference_renderer(Plan plan);

}  // namespace tonemill
