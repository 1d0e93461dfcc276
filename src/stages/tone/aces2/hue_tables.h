#pragma once

#include "stages/tone/aces2/display.h"

namespace tonemill::aces2 {

/// What ACES 2.0 tabulates by hue.
struct AtHue {
  Cusp<Value> cusp;
  Value upper_power;
  Value reach;
};

/// Solves the display's tables, and reads them at the hue of (a, b).
AtHue at_hue(const Display& display, const Value& a, const Value& b);

}  // namespace tonemill::aces2
