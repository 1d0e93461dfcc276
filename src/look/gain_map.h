#pragma once

#include "look/target.h"

namespace tonemill {

/// The share of a file's gain map that a target gets, from 0 to 1.
double gain_map_weight(const GainMap& map, const Look& look, const Target& target);

/// Makes a file's SDR picture its HDR rendition, with SDR white at reference white.
void apply_gain_map(WorkingPicture& picture, const GainMap& map, const Value& samples, double weight);

/// What takes one finished picture to the other, in stops, with `GainMap`'s usual offsets.
Value gain_stops(WorkingPicture sdr, WorkingPicture hdr);

/// Of a display with that peak, over SDR white.
double headroom_stops(double peak_nits);

}  // namespace tonemill
