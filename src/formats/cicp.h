#pragma once

// The code points of ITU-T H.273, by which PNG's cICP chunk says what a picture holds.

#include <optional>

#include "core/signal.h"

namespace tonemill {

struct Cicp {
  int primaries = 0;
  int transfer = 0;
};

/// Code points that we cannot decode are refused by number.
Signal signal_of(const Cicp& cicp);

/// Where a part is unspecified, the usual: sRGB, and Rec.2020 for HDR. None if both are.
std::optional<Signal> signal_if_specified(const Cicp& cicp);

/// If the standard has code points for it.
std::optional<Cicp> cicp_of(const Signal& signal);

/// SMPTE ST 2084, for metadata. Pixels go through colour/transfers.h, which files cannot see.
double nits_of_pq_code(double code);

struct YcbcrMatrix {
  int code;
  double red_weight, blue_weight;
};

/// BT.2020's for its own primaries, and BT.709's for any others.
YcbcrMatrix ycbcr_matrix_for(const Signal& signal);

}  // namespace tonemill
