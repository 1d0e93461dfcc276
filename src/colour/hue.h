#pragma once

#include "graph/value.h"

namespace tonemill {

/// HSV's hue, in turns from 0 to 1. Grey has 0.
Value hsv_hue(const Value& c);
/// The colour with that hue, and the largest and smallest channel of `c`.
Value with_hsv_hue(const Value& c, const Value& turns);
/// The shorter way round, from -0.5 to 0.5 turns.
Value hue_difference(const Value& to_turns, const Value& from_turns);

// Ottosson's Oklab (2020), in which a change of chroma keeps the hue that is seen. On linear Rec.709.
Value oklab_from_rec709(const Value& c);
Value rec709_from_oklab(const Value& lab);

}  // namespace tonemill
