#include "stages/context.h"
#include "colour/encoding.h"
#include "graph/functions.h"

#include "core/fail.h"

namespace tonemill {

void Picture::set_premultiplied(bool wanted) {
  if (!alpha || premultiplied == wanted) return;
  const Value coverage = select(*alpha > 1e-6, *alpha, 1);
  colour = wanted ? colour * coverage : clamp(colour / coverage, -max_light, max_light);
  premultiplied = wanted;
}

void Picture::resize(Extent size, Plan& plan) {
  if (size == extent) return;
  const Resample filter = Resample::tent(extent, size);
  extent = size;
  Signal light = signal;
  light.transfer = Transfer::linear;
  const bool was_premultiplied = premultiplied;
  colour = convert(colour, signal, light);
  set_premultiplied(true);
  colour = plan.resample(colour, filter);
  if (alpha) alpha = plan.resample(*alpha, filter);
  set_premultiplied(was_premultiplied);
  colour = convert(colour, light, signal);
}

const Picture& Draft::result_of(const std::string& id) const {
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
  const auto check_extent = [&](Extent extent, Extent wanted) {
    if (extent == wanted) return;
    fail("its second picture is {} x {}, not {} x {}", extent.width, extent.height, wanted.width,
         wanted.height);
  };
  const bool is_file = args.has("file") || args.has("layer");
  if (args.has("from")) {
    if (is_file) fail("give either from, or file and layer");
    Picture earlier = draft.result_of(args.text("from"));
    check_extent(earlier.extent, picture.extent);
    earlier.set_premultiplied(picture.premultiplied);
    return convert(earlier.colour, earlier.signal, picture.signal) * (picture.gain / earlier.gain);
  }
  if (!is_file) return std::nullopt;
  needs("a second picture");
  const Assets::Light light = assets.light(
      args.text_or("file", ""), args.has("layer") ? std::optional(args.text("layer")) : std::nullopt);
  const Extent stored = draft.resized_from.value_or(picture.extent);
  if (light.pixels) check_extent(light.pixels->extent, stored);
  draft.second_inputs.push_back(light.pixels);
  picture.light_has_spread = true;
  Picture second{convert(finite(read_colour(plan.add_source(stored, 3))), light.signal, picture.signal),
                 picture.signal, stored};
  second.resize(picture.extent, plan);
  return second.colour * picture.gain;
}

Value Context::expose(const Value& c, const Value& scale) const {
  picture.gain = picture.gain * scale;
  return c * scale;
}

void Context::is_approximate() const { draft.approximations.push_back(id); }

void Context::needs(std::string_view what) const {
  if (!pointwise) return;
  if (pointwise->skips) {
    note({fmt::format("left out, as it needs {}", what)});
    throw StageSkipped();
  }
  wrong_call("it needs {}, which {} cannot give; leave it out with {}--set {}.enabled=false", what,
             pointwise->job, pointwise->can_skip ? "--skip-spatial or " : "", id);
}

std::optional<Value> Context::frozen_reading() const {
  if (!pointwise || !pointwise->metered_stops) {
    needs("the whole picture");
    return std::nullopt;
  }
  note({fmt::format("its meter is frozen at {:+} stops from its middle grey; --metered changes that",
                    *pointwise->metered_stops)});
  return *pointwise->metered_stops;
}

void Context::note(const Names& lines) const {
  for (const std::string& line : lines) draft.notes.push_back(id + ": " + line);
}

Value Context::number(const std::string& name) const {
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
