#include "jobs/capture/response.h"

#include "backends/renderer.h"
#include "colour/apply_lut.h"
#include "colour/encoding.h"
#include "colour/primaries.h"
#include "colour/transfers.h"
#include "engine/pipeline.h"
#include "graph/functions.h"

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

Plan Response::plan(const Candidate& candidate, Extent extent) const {
  const InputFiles files;
  if (candidate.table) FileAssets(files).provide_lut(trial_table, *candidate.table);
  const Target target{.form = is_operator() ? Target::Form::values : Target::Form::encoded,
                      .pointwise = Pointwise{"capture"}};
  const Pipeline pipeline(candidate.look, {extent, Signal()}, {target}, files);
  Plan plan = pipeline.planned().plan;
  Value& result = plan.layers.back().expression[0];
  if (is_operator()) result = of_light(convert(result, pipeline.result().signal, {}));
  return plan;
}

Image Response::predict(const Candidate& candidate, const Image& colours) const {
  Image codes = Image::planar(colours.extent, 3);
  make_renderer(Backend::cpu, plan(candidate, colours.extent))->render({source_of(colours)}, codes);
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
