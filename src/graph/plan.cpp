#include "graph/plan.h"

#include <algorithm>
#include <set>

#include "core/digest.h"
#include "graph/graph.h"

namespace tonemill {

std::vector<int> Layer::inputs() const {
  std::set<int> read;
  for (const Graph::Step& step : Graph(expression).steps) {
    if (step.value->op == Op::read) read.insert(step.value->index);
  }
  return {read.begin(), read.end()};
}

std::string Layer::structure() const {
  Digest digest;
  digest.add(extent.width).add(extent.height).add(channel_count).add(source.value_or(-1));
  const Graph graph(expression);
  for (const auto& [value, args] : graph.steps) {
    digest.add(value->op).add(value->constant).add(value->index).add(value->channel);
    digest.add_all(std::span(args).first(value->args.size()));
    if (value->table) digest.add(value->table->size).add_all(value->table->values);
  }
  if (stencil) digest.add_all(stencil->taps);
  if (filter) digest.add(filter->across.digest()).add(filter->down.digest());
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
      std::ranges::count_if(layers, [](const Layer& layer) { return layer.source.has_value(); });
  layers.push_back({.extent = extent, .channel_count = channel_count, .source = static_cast<int>(index)});
  return layer_count() - 1;
}

Value Plan::resample(const Value& image, const Resample& filter) {
  const int index = layer_count();
  layers.push_back({.extent = {filter.across.output_size(), filter.down.output_size()},
                    .channel_count = image->width,
                    .expression = {image},
                    .filter = filter});
  return image->width == 1 ? read_channel(index, 0) : read_colour(index);
}

Value Plan::convolve(const Value& colour, Extent extent, const Stencil& stencil) {
  add_result({colour}, extent);
  layers.back().stencil = stencil;
  return read_colour(layer_count() - 1);
}

Value Plan::add_meter(Meter meter, const Value& stops, const Value& weight, Extent extent) {
  // Of a look's several targets, the first is metered for all.
  if (const auto known = std::ranges::find(meters, meter.id, &Meter::id); known != meters.end())
    return uniform(known->slot);
  meter.layer = layer_count();
  add_result({stops, weight}, extent);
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
