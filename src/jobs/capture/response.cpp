#include "jobs/capture/response.h"

#include "backends/renderer.h"
#include "colour/apply_lut.h"
#include "colour/encoding.h"
#include "colour/primaries.h"
#include "colour/transfers.h"
#include "graph/functions.h"
#include "look/output.h"

namespace tonemill {

void set_output(Look& look, const Signal& measured, const std::string& encoding) {
  if (encoding != "srgb") look.output.set("encoding", encoding);
  if (!measured.primaries.matches(measured.usual_primaries()))
    look.output.set("primaries", measured.primaries.name());
}

Value Response::comparable(const Value& stored) const {
  if (!holds_light) return stored;
  constexpr double slope_at_white = 1.055 / 2.4;
  const Value light = clamp(stored, 0, capture_shaper.top);
  return select(light < 1, srgb_from_linear(light), 1 + slope_at_white * log(light));
}

Value Response::of_light(const Value& light) const {
  if (baseline) {
    const Value codes = apply_lut(*baseline, capture_space().encode(light));
    return holds_light ? codes : saturate(codes);
  }
  return comparable(convert_primaries(light, rec709, signal.primaries));
}

PlannedLook Response::plan(const Candidate& candidate, Extent extent) const {
  TrialAssets assets;
  if (candidate.table) assets.tables.emplace(trial_table, *candidate.table);
  const auto finish = [&](Picture& picture, Plan&) {
    if (!is_operator()) encode_for_file(picture, candidate.look.output);
    picture.colour =
        is_operator() ? of_light(convert(picture.colour, picture.signal, {})) : saturate(picture.colour);
  };
  return plan_look(candidate.look, {.extent = extent, .signal = Signal(), .pointwise = Pointwise{"capture"}},
                   {.finish = finish}, assets);
}

Image Response::predict(const Candidate& candidate, const Image& colours) const {
  Image codes = Image::planar(colours.extent, 3);
  make_renderer(Backend::cpu, plan(candidate, colours.extent).plan)->render({source_of(colours)}, codes);
  return codes;
}

Spread Response::error(const Candidate& candidate, const Image& colours, const Image& codes) const {
  constexpr double widest_ratio = 256;
  const auto worst_channel = [](const std::vector<Value>& c) {
    return select(largest(c[2]) > widest_ratio * smallest(c[2]), 0, 255 * largest(abs(c[0] - c[1])));
  };
  return Spread::of(samples_of(compute({predict(candidate, colours), codes, colours}, worst_channel)));
}

}  // namespace tonemill
