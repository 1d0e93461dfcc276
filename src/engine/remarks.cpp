#include "engine/remarks.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "core/small_float.h"
#include "graph/evaluate.h"

namespace tonemill {
namespace {

double gain_stops(const WorkingPicture& picture, std::span<const double> uniforms) {
  return evaluate(log2(picture.gain), uniforms)[0];
}

double meter_stops(const PlannedLook& planned, const Meter& meter, std::span<const double> uniforms) {
  const auto step = std::ranges::find(planned.steps, meter.id, &PlannedStep::id);
  if (step == planned.steps.end()) return 0;  // It belongs to another target's look.
  const double before = step == planned.steps.begin() ? 0 : gain_stops((step - 1)->result, uniforms);
  return gain_stops(step->result, uniforms) - before;
}

bool is_exposed_by_hand(const PlannedLook& planned) {
  const Signal scene = planned.scene.signal.value_or(planned.input);
  return scene.is_linear() && scene.referred == Referred::scene && planned.plan.meters.empty() &&
         !planned.steps.empty() && planned.steps.back().result.signal.referred != Referred::scene;
}

}  // namespace

double exposure_stops(const PlannedLook& planned, std::span<const double> readings) {
  std::vector<double> uniforms = planned.plan.uniforms;
  for (std::size_t i = 0; i < readings.size(); ++i) uniforms[planned.plan.meters.at(i).slot] = readings[i];
  return meter_stops(planned, planned.plan.meters[readings.size() - 1], uniforms);
}

Notes remarks_on_look(const PlannedLook& planned, std::span<const double> uniforms, std::size_t first_meter) {
  Notes notes = planned.notes;
  if (planned.peak_slot)
    notes.push_back({Note::Kind::exposure,
                     {fmt::format("the top is rolled off from a measured peak of {} cd/m²",
                                  uniforms[*planned.peak_slot])}});
  for (std::size_t i = first_meter; i < planned.plan.meters.size(); ++i) {
    const Meter& meter = planned.plan.meters[i];
    notes.push_back({Note::Kind::exposure,
                     {fmt::format("{}: the meter chose {:+.2f} stops", meter.id,
                                  meter_stops(planned, meter, uniforms))}});
  }
  Names stand_ins;
  for (const auto& [id, fidelity, source] : planned.caveats) {
    if (fidelity == Fidelity::approximate && std::ranges::count(stand_ins, id) == 0) stand_ins.push_back(id);
  }
  if (!stand_ins.empty())
    notes.push_back({Note::Kind::approximation,
                     {"approximate, as a stand-in for an unpublished formula: " + join(stand_ins)}});
  return notes;
}

std::optional<double> stops_off(const Findings& findings, double gain_stops) {
  constexpr double several_stops = 3.5;
  constexpr double dim_highlight_stops = -1.5;
  if (findings.brightnesses.is_empty()) return std::nullopt;
  const double shift = gain_stops - std::log2(mid_grey);
  const double typical = findings.brightnesses.trimmed_mean(0.1) + shift;
  const bool is_dim =
      typical < -several_stops && findings.brightnesses.highlights() + shift < dim_highlight_stops;
  return is_dim || typical > several_stops ? std::optional(typical) : std::nullopt;
}

Notes remarks_on_scene(const PlannedLook& planned, std::span<const double> uniforms,
                       const Findings& findings) {
  Notes notes;
  if (planned.scene.may_be_hdr10)
    notes.push_back(
        {Note::Kind::advice, {"this may be an HDR10 frame", {{"if so, add", {"input_space", "pq"}}}}});
  if (findings.non_finite_samples > 0) {
    notes.push_back({Note::Kind::non_finite,
                     {fmt::format("{} samples were not finite: NaN and -Inf became 0, and +Inf {}",
                                  findings.non_finite_samples, half_max)}});
  }
  if (!is_exposed_by_hand(planned)) return notes;
  if (const std::optional<double> off =
          stops_off(findings, gain_stops(planned.steps.back().result, uniforms))) {
    const std::string fact = fmt::format("the picture is about {:.0f} stops {} mid grey", std::abs(*off),
                                         *off > 0 ? "over" : "under");
    notes.push_back({Note::Kind::advice, {fact, {{"try", {"exposure", "auto"}}}}});
  }
  return notes;
}

std::optional<Note> remark_on_burning(const Look& look, const PlannedLook& planned,
                                      std::span<const double> uniforms, const Findings& findings) {
  constexpr double white_stops = 1;  // Over linear 1. The default curve has whitened most colours by then.
  constexpr double much = 0.05;
  const auto is_local = [](const Step& step) { return step.enabled && step.stage->role == Role::local_tone; };
  if (!look.is_unchosen || std::ranges::any_of(look.steps, is_local) || planned.steps.empty() ||
      planned.results[0].signal.referred != Referred::sdr_display)
    return std::nullopt;
  const double gain = gain_stops(planned.steps.back().result, uniforms);
  if (stops_off(findings, gain) || findings.brightnesses.share_above(white_stops - gain) < much)
    return std::nullopt;
  return Note{Note::Kind::advice,
              {"much of the picture is burnt out to white", {{"to show it, try", {"look", "balanced"}}}}};
}

Notes without_repeats(const Notes& notes) {
  std::set<std::string> said;
  Notes fresh;
  for (const Note& note : notes) {
    if (said.insert(note.message.text).second) fresh.push_back(note);
  }
  return fresh;
}

}  // namespace tonemill
