#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "core/row_source.h"
#include "core/signal.h"

namespace tonemill {

/// How an SDR picture becomes its HDR rendition, by ISO 21496-1. With m a sample of the map, in each channel:
/// HDR = (SDR + sdr_offset) · 2^mix(lowest_stops, highest_stops, m^(1 / gamma)) - hdr_offset.
struct GainMap {
  using Three = std::array<double, 3>;

  Source pixels = {};  ///< Of any size.
  Three lowest_stops{0, 0, 0};
  Three highest_stops{0, 0, 0};
  Three gamma{1, 1, 1};
  Three sdr_offset{1.0 / 64, 1.0 / 64, 1.0 / 64};
  Three hdr_offset = sdr_offset;
  // The headroom of a display that gets none of the gain, and of one that gets all of it.
  double sdr_headroom_stops = 0;
  double hdr_headroom_stops = 0;
  /// Apple's older form: the gain runs from 1 to the headroom in light, and the samples have Rec.709's curve.
  bool is_apples = false;

  [[nodiscard]] double peak_nits() const {
    return std::min(reference_white_nits * std::exp2(hdr_headroom_stops), 10000.0);
  }
};

}  // namespace tonemill
