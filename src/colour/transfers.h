#pragma once

#include "graph/value.h"

namespace tonemill {

// IEC 61966-2-1. The straight part continues below zero.
Value srgb_from_linear(const Value& x);
Value linear_from_srgb(const Value& v);

// SMPTE ST 2084. Encoding has no upper clamp.
inline constexpr double pq_peak_nits = 10000;
Value pq_from_nits(const Value& nits);
Value nits_from_pq(const Value& signal);

// ITU-R BT.2100 HLG: the camera's curve, on scene light from 0 to 1 ...
Value hlg_from_scene(const Value& e);
Value scene_from_hlg(const Value& signal);
// ... and with the system gamma of a display whose black is 0, on its Rec.2020 light.
Value hlg_from_nits(const Value& nits, double peak_nits);
Value nits_from_hlg(const Value& signal, double peak_nits);

// ITU-R BT.2100 ICtCp with PQ, on Rec.2020 light. Negative cone responses count as zero.
Value ictcp_from_nits(const Value& nits);
Value nits_from_ictcp(const Value& ictcp);

}  // namespace tonemill
