#include "backends/shader/effect_writer.h"

#include "graph/evaluate.h"

namespace tonemill::shader {

EffectPass EffectWriter::finish(const EffectTarget& target, const std::string& body,
                                const std::string& result) {
  const std::string name = "tonemill_" + target.name;
  functions_.text += functions_.text_of(language_.quad, name,
                                        {{language_.integer, "x"}, {language_.integer, "y"}}, body, result) +
                     "\n";
  if (target.name != effect_result) shared_.effect.targets.push_back(target);
  return {name, target.name, inputs_};
}

EffectPass EffectWriter::of_surface(const Pass& pass) && {
  is_on_screen_ = shared_.follows_screen(pass.target);
  const Surface& surface = passes_.surfaces[pass.target];
  const EffectTarget target{shared_.name_of(pass.target),
                            is_on_screen_ ? std::nullopt : std::optional(surface.extent),
                            surface.channel_count};
  const std::string work = work_of(pass);
  if (target.name != effect_result) return finish(target, "", work + "(x, y)");
  return finish(target, "",
                fmt::format("{}({}(x, {}).rgb, {}.a)", language_.quad, work, row_from_top(),
                            texel(effect_source, "x", "y")));
}

std::string EffectWriter::texel(const std::string& name, const std::string& x, const std::string& y) {
  if (std::ranges::count(inputs_, name) == 0) inputs_.push_back(name);
  return language_.texel(shared_.set.texture_name(name, std::ranges::find(inputs_, name) - inputs_.begin()),
                         x, y);
}

std::string EffectWriter::triple_at(const std::string& index) {
  return functions_.define(language_.vector, "tm_triple", {{language_.integer, "i"}}, {},
                           fmt::format("{}({}, {}, {})", language_.vector, constant_at("4 * i"),
                                       constant_at("4 * i + 1"), constant_at("4 * i + 2"))) +
         "(" + index + ")";
}

std::string EffectWriter::screen_size(char axis) {
  return fmt::format("{}({})", language_.integer,
                     shared_.set.value_of(axis == 'x' ? FrameValue::width : FrameValue::height));
}

std::string EffectWriter::row_from_top() {
  return functions_.choose(shared_.set.value_of(FrameValue::bottom_up) + " > 0.5",
                           screen_size('y') + " - 1 - y", "y");
}

std::string EffectWriter::screen_image(int index) {
  return image("", texel(shared_.name_of(index), "x", index == 0 ? row_from_top() : "y"));
}

std::string EffectWriter::rescaled(char axis, bool is_to_screen) {
  shared_.effect.suits_any_size = false;
  const std::string planned = literal(axis == 'x' ? shared_.effect.size.width : shared_.effect.size.height);
  const std::string screen = shared_.set.value_of(axis == 'x' ? FrameValue::width : FrameValue::height);
  // As an offset, which is exactly zero at the plan's own size.
  return fmt::format("({0}({1}) + ({0}({1}) + 0.5) * ({2} - {3}) / {3})", language_.scalar, axis,
                     is_to_screen ? screen : planned, is_to_screen ? planned : screen);
}

std::string EffectWriter::fitted(const std::string& direct, const std::string& sampled, bool is_to_screen) {
  const auto [width, height] = shared_.effect.size;
  return image(fmt::format("  if ({} == {} && {} == {}) {{ return {}(x, y); }}\n", screen_size('x'), width,
                           screen_size('y'), height, direct),
               fmt::format("{}({}, {})", sampled, rescaled('x', is_to_screen), rescaled('y', is_to_screen)));
}

std::string EffectWriter::stored(int index) {
  if (!shared_.follows_screen(index)) return image("", texel(shared_.name_of(index), "x", "y"));
  const std::string pixels = screen_image(index);
  return fitted(pixels, between_pixels(pixels, screen_size('x'), screen_size('y')), true);
}

std::string EffectWriter::sampler(int layer) {
  if (!shared_.follows_screen(layer)) return PassWriter::sampler(layer);
  const std::string sampled = between_pixels(screen_image(layer), screen_size('x'), screen_size('y'));
  return functions_.define(language_.quad, functions_.fresh_name("tm_sample"),
                           {{language_.scalar, "x"}, {language_.scalar, "y"}}, {},
                           fmt::format("{}({}, {})", sampled, rescaled('x', true), rescaled('y', true)));
}

std::string EffectWriter::read_on_screen(int layer) {
  return shared_.follows_screen(layer) ? screen_image(layer) : fitted(surface(layer), sampler(layer), false);
}

std::string EffectWriter::live_value(int slot) {
  if (slot == shared_.live.frame) return shared_.set.value_of(FrameValue::frame);
  if (const auto meter = std::ranges::find(plan_.meters, slot, &Meter::slot); meter != plan_.meters.end())
    return texel(part_of(*meter, "readings"), std::to_string(meter->lag_frames), "0") + ".x";
  std::vector<Slider>& sliders = shared_.set.sliders;
  const Slider& slider = shared_.live.sliders.at(slot);
  const std::size_t index = std::ranges::find(sliders, slider.name, &Slider::name) - sliders.begin();
  if (index == sliders.size()) sliders.push_back(slider);
  return shared_.set.value_at(frame_value_names.size() + index);
}

Names EffectWriter::printed(
    const Graph& graph, const std::function<std::optional<std::string>(const Graph::Step&, Printer&)>& leaf,
    std::string& body) {
  const LiveSlots& live = shared_.live;
  std::vector<bool> changes;
  for (const Graph::Step& step : graph.steps) {
    const int slot = step.value->index;
    const bool is_live = step.value->op == Op::uniform &&
                         (live.sliders.contains(slot) || slot == live.frame ||
                          (live.has_meters && std::ranges::count(plan_.meters, slot, &Meter::slot) > 0));
    changes.push_back(is_live || step.value->varies ||
                      std::any_of(step.args.begin(), step.args.begin() + step.arg_count(),
                                  [&](int arg) -> bool { return changes[arg]; }));
  }
  const Evaluator fixed(graph, plan_.uniforms);
  std::optional<Printer> printer;
  printer.emplace(
      graph, functions_,
      [&](int step) -> std::optional<std::string> {
        if (graph.steps[step].value->width > 1) return std::nullopt;
        return changes[step] ? leaf(graph.steps[step], *printer) : literal(fixed.step(step)[0]);
      },
      [&](const SharedTable& table) { return table_entry(table); });
  Names outputs;
  for (const int output : graph.outputs) outputs.push_back(printer->expression(output));
  body += printer->body;
  return outputs;
}

std::string EffectWriter::function_of(const Value& formula) {
  const Graph graph({formula});
  const auto leaf = [&](int step) {
    const Value& value = graph.steps[step].value;
    return value->op == Op::uniform ? std::optional(std::string(1, "abc"[value->index])) : std::nullopt;
  };
  Printer printer(graph, functions_, leaf, {});
  const std::string result = printer.expression(graph.outputs[0]);
  const std::string_view scalar = language_.scalar;
  std::string name = functions_.fresh_name("tm_formula");
  functions_.text +=
      functions_.text_of(scalar, name, {{scalar, "a"}, {scalar, "b"}, {scalar, "c"}}, printer.body, result);
  return name;
}

std::string EffectWriter::parameter(const Value& value) {
  if (value->op == Op::uniform) return live_value(value->index);
  std::vector<int>& outputs = shared_.parameters.outputs;
  const int own = shared_.parameters.add(value);
  if (std::ranges::count(outputs, own) == 0) outputs.push_back(own);
  const auto index = std::ranges::find(outputs, own) - outputs.begin();
  return fmt::format("{}.{}", texel(shared_.parameters_target, std::to_string(index / 4), "0"),
                     "xyzw"[index % 4]);
}

std::string EffectWriter::expression(int layer) {
  // A layer that is computed where it is read has the plan's pixels, even in a pass that has the screen's.
  const bool has_screens_pixels = is_on_screen_ && shared_.follows_screen(layer);
  std::string body;
  for (const int input : plan_.layers[layer].inputs(Op::read)) {
    body += functions_.declare({language_.quad, fmt::format("in{}", input),
                                (has_screens_pixels ? read_on_screen(input) : surface(input)) + "(x, y)"});
  }
  std::map<int, std::string> samplers;
  for (const int input : plan_.layers[layer].inputs(Op::sample)) samplers[input] = sampler(input);

  const auto leaf = [&](const Graph::Step& step, Printer& printer) -> std::optional<std::string> {
    const Value& value = step.value;
    if (value->op == Op::read) return fmt::format("in{}.{}", value->index, "xyzw"[value->channel]);
    if (value->op == Op::tile) return tile_at_pixel(value->table);
    if (value->op == Op::x || value->op == Op::y) {
      const char axis = value->op == Op::x ? 'x' : 'y';
      return has_screens_pixels ? rescaled(axis, false) : fmt::format("{}({})", language_.scalar, axis);
    }
    if (value->op == Op::sample) {
      const std::string x = printer.expression(step.args[0]);
      return fmt::format("{}({}, {}).{}", samplers.at(value->index), x, printer.expression(step.args[1]),
                         "xyzw"[value->channel]);
    }
    if (value->varies) return std::nullopt;
    return parameter(value);
  };
  Names channels = printed(Graph(scalarise(plan_.layers[layer].expression)), leaf, body);
  channels.resize(4, "0.0");
  return image(body, fmt::format("{}({})", language_.quad, join(channels)));
}

EffectPass EffectWriter::of_parameters() && {
  std::string body;
  Names values = printed(
      shared_.parameters,
      [&](const Graph::Step& step, Printer& /*printer*/) {
        return step.value->op == Op::uniform ? std::optional(live_value(step.value->index)) : std::nullopt;
      },
      body);
  const int width = static_cast<int>(values.size() + 3) / 4;
  values.resize(std::size_t{4} * width, "0.0");
  body += zeros("result");
  for (std::ptrdiff_t x = 0; x < width; ++x)
    body += fmt::format("  if (x == {}) {{ result = {}({}); }}\n", x, language_.quad,
                        join(Names(values.begin() + 4 * x, values.begin() + 4 * x + 4)));
  return finish({shared_.parameters_target, Extent{width, 1}}, body, "result");
}

}  // namespace tonemill::shader
