#pragma once

#include "backends/renderer.h"
#include "jobs/survey.h"
#include "look/planner.h"

namespace tonemill {

/// How far the last of the meters that have a reading moves the exposure.
double exposure_stops(const PlannedLook& planned, std::span<const double> readings);

/// What a user should hear once a frame is rendered, a line each: the meters' choices, and stand-ins.
Names remarks_on_look(const PlannedLook& planned, const FrameState& state);

/// The same, with cleaned samples and an exposure that is far off.
Names remarks_on_render(const PlannedLook& planned, const FrameState& state, const Survey& survey,
                        const Signal& file);

}  // namespace tonemill
