#pragma once

#include "core/signal.h"
#include "formats/byte_filters.h"

namespace tonemill {

/// The signal of an ICC profile made of a matrix and the sRGB curve or a power. Others are refused.
Signal signal_of_icc_profile(ConstBytes bytes);

/// HDR encodings have none, and are refused.
std::string icc_profile_of(const Signal& signal);

}  // namespace tonemill
