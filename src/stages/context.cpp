#include "stages/context.h"
#include "colour/encoding.h"
#include "graph/evaluate.h"
#include "graph/functions.h"

#include "core/fail.h"

namespace tonemill {
namespace {

void check_extent(Extent given, Extent wanted) {
  if (given != wanted)
    fail("its second picture is {} x {}, not {} x {}", given.width, given.height, wanted.width,
         wanted.height);
}

}  // namespace

void WorkingPicture::set_premultiplied(bool wanted) {
  if (!alpha || premultiplied == wanted) return;
  const Value coverage = select(*alpha > 1e-6, *alpha, 1);
  colour = wanted ? colour * coverage : clamp(colour / coverage, -max_light, max_light);
  premultiplied = wanted;
}

void WorkingPicture::convert_to(const Signal& wanted) {
  if (!signal.has_encoding_of(wanted) || !signal.primaries.matches(wanted.primaries)) {
    if (!signal.is_linear() || !wanted.is_linear()) set_premultiplied(false);
    colour = convert(colour, signal, wanted);
  }
  signal = wanted;
}

void WorkingPicture::resize(Extent size, Plan& plan) {
  if (size == shape.extent) return;
  const Signal before = signal;
  convert_to(signal.linear());
  set_premultiplied(true);
  const auto resized = [&](const Value& pixel) { return plan.filter({pixel, shape}, size, Tent()).pixel; };
  colour = resized(colour);
  if (alpha) alpha = resized(*alpha);
  if (scene_alpha) scene_alpha = resized(*scene_alpha);
  shape.extent = size;
  convert_to(before);
}

Fidelity Draft::fidelity_of(const std::string& id) const {
  Fidelity worst = Fidelity::exact;
  for (const Caveat& caveat : caveats) {
    if (caveat.id == id) worst = std::max(worst, caveat.fidelity);
  }
  return worst;
}

const WorkingPicture& Draft::result_of(const std::string& id) const {
  Names ids;
  for (const PlannedStep& step : steps) {
    if (step.id == id) return step.result;
    ids.push_back(step.id);
  }
  fail("no stage '{}' runs before this one; {}", excerpt(id), suggest(id, ids));
}

Parameters second_input_parameters() {
  return {file("file", "An image of the same size."),
          text("layer", "An EXR layer: of that file, or without one, of the file being rendered."),
          text("from", "Instead of those, the id of an earlier stage.")};
}

std::optional<Value> Context::second_input() const {
  const bool is_file = args.has("file") || args.has("layer");
  if (args.has("from")) {
    if (is_file) fail("give either from, or file and layer");
    WorkingPicture earlier = draft.result_of(args.text("from"));
    check_extent(earlier.shape.extent, extent());
    earlier.set_premultiplied(picture.premultiplied);
    return convert(earlier.colour, earlier.signal, picture.signal) * (picture.gain / earlier.gain);
  }
  if (!is_file) return std::nullopt;
  if (!args.has("file")) return other_layer(args.text("layer"));
  needs("a second picture");
  return add_second_source(
      assets.light(args.text("file"), args.has("layer") ? std::optional(args.text("layer")) : std::nullopt));
}

Value Context::other_layer(const std::string& name) const {
  needs("a second picture");
  return add_second_source(draft.scene.other_layer ? draft.scene.other_layer(name) : SecondPicture());
}

Value Context::add_second_source(const SecondPicture& light) const {
  const Extent stored = draft.resized_from.value_or(extent());
  if (light.pixels && draft.scene.has_extent) check_extent(light.pixels->extent, stored);
  draft.second_inputs.push_back(light.pixels);
  picture.light_has_spread = true;
  WorkingPicture second{
      convert(finite(read_colour(plan.add_source(stored, 3))), light.signal, picture.signal), picture.signal,
      picture.shape.with(stored)};
  second.resize(extent(), plan);
  return second.colour * picture.gain;
}

Value Context::frame() const {
  Value number = plan.add_uniform("input.frame", 0);
  draft.frame_slot = number->index;
  return number;
}

Value Context::expose(const Value& c, const Value& scale) const {
  picture.gain = picture.gain * scale;
  return c * scale;
}

void Context::rests_on(const std::string& source, Fidelity fidelity) const {
  draft.caveats.push_back({id, fidelity, source});
}

Value Context::where_scene_is_finite(const Value& c, const Value& if_not) const {
  if (extent() != draft.scene.extent) return c;
  const Value stored = read_colour(0);
  return select(dot(abs(stored), 0.25) < double{std::numeric_limits<float>::max()}, c, if_not);
}

void Context::needs(std::string_view what) const {
  if (!pointwise) return;
  if (pointwise->skips) {
    note({fmt::format("left out, as it needs {}", what)});
    draft.has_skipped_stages = true;
    throw StageSkipped();
  }
  Message refusal{fmt::format("it needs {}, which {} cannot give", what, pointwise->job)};
  if (pointwise->can_skip) refusal.remedies.push_back({"leave out such stages with", {"skip_spatial"}});
  refusal.remedies.push_back({"leave it out with", {"set", id + ".enabled=false"}});
  throw Error(Error::Kind::wrong_call, refusal);
}

std::optional<Value> Context::frozen_reading() const {
  if (!pointwise || !pointwise->metered_stops) {
    needs("the whole picture");
    return std::nullopt;
  }
  const std::string frozen = fmt::format("{}: its meter is frozen at {:+} stops from its middle grey", id,
                                         *pointwise->metered_stops);
  draft.notes.push_back({Note::Kind::look, {frozen, {{"change that with", {"metered"}}}}});
  return *pointwise->metered_stops;
}

std::optional<Value> Context::measured_peak_nits() const {
  if (pointwise)
    return pointwise->peak_nits ? std::optional(*pointwise->peak_nits * picture.gain) : std::nullopt;
  if (draft.scene.gain_map) return draft.scene.gain_map->peak_nits() * picture.gain;
  if (!draft.scene.signal || !draft.scene.signal->is_absolute()) return std::nullopt;
  const Value peak_nits = plan.add_uniform("input.peak_nits", reference_white_nits);
  draft.peak_slot = peak_nits->index;
  return peak_nits * picture.gain;
}

void Context::note(const Names& lines) const {
  for (const std::string& line : lines) draft.notes.push_back({Note::Kind::look, {id + ": " + line}});
}

bool Context::holds(const Less& condition) const {
  return evaluate(select(condition, 1, 0), plan.uniforms)[0] != 0;
}

Value Context::choose(const Less& condition, const Value& if_true, const Value& if_false) const {
  if (stays_live) return select(condition, if_true, if_false);
  return holds(condition) ? if_true : if_false;
}

Value Context::number(const std::string& name) const {
  if (!args.parameter(name).is_live) return args.number(name);
  return plan.add_uniform(id + "." + name, args.number(name));
}

Value Context::element(const std::string& name, int index) const {
  return plan.add_uniform(fmt::format("{}.{}[{}]", id, name, index), args.numbers(name)[index]);
}

Value Context::colour(const std::string& name) const {
  const std::array channels{element(name, 0), element(name, 1), element(name, 2)};
  return rgb(channels[0], channels[1], channels[2]);
}

Matrix Context::matrix(const std::string& name, int row_length) const {
  const auto row = [&](int i) {
    return std::array{element(name, i * row_length), element(name, i * row_length + 1),
                      element(name, i * row_length + 2)};
  };
  return {row(0), row(1), row(2)};
}

}  // namespace tonemill
