#pragma once

#include "core/signal.h"
#include "graph/matrix.h"

namespace tonemill {

/// White becomes Y = 1. Primaries that span no volume are refused.
Matrix xyz_from_rgb(const Primaries& primaries);

/// Bradford adaptation in XYZ, which takes the white `from_xyz` to `to_xyz`.
Matrix bradford(const Value& to_xyz, const Value& from_xyz);

/// Between two sets of primaries, white to white. XYZ has no white of its own, so it is not adapted.
Value convert_primaries(const Value& c, const Primaries& from, const Primaries& to);

/// With the four-digit weights of ITU-R BT.709 and BT.2020 for those primaries, and derived ones for others.
Value luminance(const Value& c, const Primaries& primaries);

// The seven-decimal matrices that Praxis and Microsoft's Xbox sample use. Their rounding is part of both.
Matrix rec2020_from_rec709();
Matrix rec709_from_rec2020();

}  // namespace tonemill
