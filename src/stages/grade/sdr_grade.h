#pragma once

// How a grade that was made for an SDR picture gets one.

#include <functional>

#include "stages/stage.h"

namespace tonemill::stages {

using Grade = std::function<Value(const Value&)>;

/// What to divide a colour by: 1 up to a knee, and then along Reinhard's curve to white at the peak.
Value roll_off_divisor(const Value& brightest, double peak);

/// An HDR picture is rolled off into 0 to 1 of Rec.709 for `grade`, which sees and may change `s.signal()`.
/// What was taken from it is then put back, so an identity changes nothing. Any other picture goes straight
/// through `grade`.
Value within_sdr(Context& s, const Value& c, const Grade& grade);

/// The same, where `grade` takes and gives codes: the picture's own, or else sRGB's.
Value on_sdr_codes(Context& s, const Value& c, const Grade& grade);

}  // namespace tonemill::stages
