#include "graph/plan.h"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "core/digest.h"
#include "graph/functions.h"
#include "graph/graph.h"

namespace tonemill {

namespace {

std::vector<int> layers_taken(const std::vector<Value>& expression, const std::function<bool(Op)>& counts) {
  std::set<int> taken;
  for (const Graph::Step& step : Graph(expression).steps) {
    if (counts(step.value->op)) taken.insert(step.value->index);
  }
  return {taken.begin(), taken.end()};
}

template <class Pass>
Raster add_pass(Plan& plan, const Raster& image, Extent to, const Pass& pass) {
  const int index = plan.layer_count();
  const int channel_count = image.pixel->width;
  plan.layers.push_back({to, channel_count, {image.pixel}, pass});
  return {channel_count == 1 ? read_channel(index, 0) : read_colour(index), image.shape.with(to)};
}

}  // namespace

Value sample(const Raster& stored, const Value& x, const Value& y) {
  const auto channel = [&](int c) {
    const Value read = stored.pixel[c];
    if (read->op != Op::read) throw std::logic_error("only a stored image can be sampled");
    return Value(Node{.op = Op::sample, .args = {x, y}, .index = read->index, .channel = read->channel});
  };
  return stored.pixel->width == 1 ? channel(0) : rgb(channel(0), channel(1), channel(2));
}

std::vector<int> Layer::inputs() const { return layers_taken(expression, takes_layer); }

std::vector<int> Layer::inputs(Op by) const {
  return layers_taken(expression, [by](Op op) { return op == by; });
}

std::string Layer::structure() const {
  Digest digest;
  digest.add(extent.width).add(extent.height).add(channel_count).add(source() ? source()->index : -1);
  const Graph graph(expression);
  for (const auto& [value, args] : graph.steps) {
    digest.add(value->op).add(value->constant).add(value->index).add(value->channel);
    digest.add_all(std::span(args).first(value->args.size()));
    if (value->table) digest.add(value->table->size).add_all(value->table->values);
  }
  if (stencil()) digest.add_all(stencil()->taps);
  if (filter()) digest.add(filter()->digest());
  return digest.add_all(graph.outputs).text();
}

Value Plan::add_uniform(const std::string& name, double value) {
  const auto known = std::ranges::find(uniform_names, name);
  const int slot = static_cast<int>(known - uniform_names.begin());
  if (known == uniform_names.end()) {
    uniform_names.push_back(name);
    uniforms.push_back(value);
  }
  return uniform(slot);
}

int Plan::add_source(Extent extent, int channel_count) {
  const auto index =
      std::ranges::count_if(layers, [](const Layer& layer) { return layer.source() != nullptr; });
  layers.push_back({extent, channel_count, {}, FromSource{static_cast<int>(index)}});
  return layer_count() - 1;
}

Raster Plan::store(const Raster& image) { return add_pass(*this, image, image.extent(), Unfiltered()); }

Raster Plan::filter(const Raster& image, Extent to, const Kernel& across, const Kernel& down) {
  return add_pass(*this, image, to, Filter{image.shape, to, across, down});
}

Raster Plan::convolve(const Raster& image, const Stencil& stencil) {
  const auto [width, height] = image.extent();
  if (!image.shape.wraps) return add_pass(*this, image, image.extent(), stencil);
  int reach = 0;
  for (const Stencil::Tap& tap : stencil.taps) reach = std::max(reach, std::abs(tap.x));
  const Raster unrolled{sample(store(image), whole_modulo(pixel_x() - reach, width), pixel_y()),
                        {{width + 2 * reach, height}}};
  return image.with(sample(convolve(unrolled, stencil), pixel_x() + reach, pixel_y()));
}

Value Plan::add_meter(Meter meter, const Raster& stops, const Value& weight) {
  // Of a look's several targets, the first is metered for all.
  if (const auto known = std::ranges::find(meters, meter.id, &Meter::id); known != meters.end())
    return uniform(known->slot);
  meter.layer = layer_count();
  add_result({stops.pixel, weight}, stops.extent());
  Value reading = add_uniform(meter.id + ".reading", 0);
  meter.slot = reading->index;
  meters.push_back(meter);
  return reading;
}

void Plan::add_result(const std::vector<Value>& expression, Extent extent) {
  int channel_count = 0;
  for (const Value& value : expression) channel_count += value->width;
  layers.push_back({.extent = extent, .channel_count = channel_count, .expression = expression});
}

}  // namespace tonemill
