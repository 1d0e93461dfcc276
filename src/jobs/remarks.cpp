#include "jobs/remarks.h"

#include <algorithm>
#include <cmath>

#include "graph/evaluate.h"

namespace tonemill {
namespace {

double gain_stops(const Picture& picture, const FrameState& state) {
  return evaluate(log2(picture.gain), state.uniforms)[0];
}

double meter_stops(const PlannedLook& planned, const Meter& meter, const FrameState& state) {
  const auto step = std::ranges::find(planned.steps, meter.id, &PlannedStep::id);
  const double before = step == planned.steps.begin() ? 0 : gain_stops((step - 1)->result, state);
  return gain_stops(step->result, state) - before;
}

std::optional<double> stops_off(const PlannedLook& planned, const FrameState& state, const Survey& survey,
                                const Signal& file) {
  const std::optional<double> typical = survey.typical_stops();
  if (!typical || !file.is_linear() || planned.output.referred == Referred::scene ||
      !planned.plan.meters.empty())
    return std::nullopt;
  return *typical + gain_stops(planned.steps.back().result, state) - std::log2(mid_grey);
}

}  // namespace

double exposure_stops(const PlannedLook& planned, std::span<const double> readings) {
  FrameState state{.uniforms = planned.plan.uniforms};
  for (std::size_t i = 0; i < readings.size(); ++i)
    state.uniforms[planned.plan.meters.at(i).slot] = readings[i];
  return meter_stops(planned, planned.plan.meters[readings.size() - 1], state);
}

Names remarks_on_look(const PlannedLook& planned, const FrameState& state) {
  Names remarks = planned.notes;
  for (std::size_t i = state.readings.size(); i < planned.plan.meters.size(); ++i) {
    const Meter& meter = planned.plan.meters[i];
    remarks.push_back(
        fmt::format("{}: the meter chose {:+.2f} stops", meter.id, meter_stops(planned, meter, state)));
  }
  if (!planned.approximations.empty())
    remarks.push_back("approximate, as a stand-in for an unpublished formula: " +
                      join(planned.approximations));
  return remarks;
}

Names remarks_on_render(const PlannedLook& planned, const FrameState& state, const Survey& survey,
                        const Signal& file) {
  constexpr double several_stops = 3.5;
  Names remarks = remarks_on_look(planned, state);
  if (const std::int64_t count = survey.non_finite_samples(); count > 0) {
    remarks.push_back(
        fmt::format("{} samples were not finite: NaN and -Inf became 0, and +Inf {}", count, half_max));
  }
  if (const double off = stops_off(planned, state, survey, file).value_or(0); std::abs(off) > several_stops) {
    remarks.push_back(fmt::format("the picture is about {:.0f} stops {} mid grey; try --exposure auto",
                                  std::abs(off), off > 0 ? "over" : "under"));
  }
  return remarks;
}

}  // namespace tonemill
