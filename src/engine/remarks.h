#pragma once

// What a user should hear once a frame is rendered.

#include <optional>
#include <span>

#include "engine/survey.h"
#include "look/planner.h"

namespace tonemill {

/// How far the last of the meters that have a reading moves the exposure.
double exposure_stops(const PlannedLook& planned, std::span<const double> readings);

/// The stages' notes, stand-ins, and the choices of the meters from `first_meter` on.
Notes remarks_on_look(const PlannedLook& planned, std::span<const double> uniforms, std::size_t first_meter);

/// Cleaned samples, and an exposure that is far off.
Notes remarks_on_scene(const PlannedLook& planned, std::span<const double> uniforms,
                       const Findings& findings);

/// How far linear light lies over mid grey after `gain_stops`, if it is plainly badly exposed. A dark picture
/// with bright lamps is a night, and is not.
std::optional<double> stops_off(const Findings& findings, double gain_stops);

/// Suggests local exposure, where the user has chosen no look and the picture needs it.
std::optional<Note> remark_on_burning(const Look& look, const PlannedLook& planned,
                                      std::span<const double> uniforms, const Findings& findings);

Notes without_repeats(const Notes& notes);

}  // namespace tonemill
