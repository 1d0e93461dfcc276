#pragma once

#include "core/files.h"
#include "core/image.h"

namespace tonemill {

/// Ray-traces the example into an EXR: spheres on a wet terrace at sunset, lit in lux and candela. With a
/// gain of 1 it is stored in cd/m².
void write_sunset(const Path& path, Extent extent, int samples_a_side, double gain);

}  // namespace tonemill
