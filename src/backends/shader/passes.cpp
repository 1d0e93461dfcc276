#include "backends/shader/passes.h"

#include <algorithm>

#include "graph/graph.h"

namespace tonemill::shader {
namespace {

int taps_per_pixel(const Resample& filter) {
  return filter.across.most_weights() * filter.down.most_weights();
}

/// Whether an expression is no more than a read of one layer and a little arithmetic.
bool is_light(const Layer& layer) {
  constexpr int few_steps = 24;
  return layer.inputs().size() <= 1 && Graph(layer.expression).size() <= few_steps;
}

void add_passes(const Plan& plan, int index, Passes& passes) {
  using enum Pass::Work;
  const Layer& layer = plan.layers[index];
  std::vector<Surface>& surfaces = passes.surfaces;
  std::optional<int> last;
  const auto add = [&](Pass::Work work, std::optional<Extent> between = {}) {
    if (between) surfaces.push_back({*between, Sample::f32, surfaces[index].channel_count});
    const int target = between ? static_cast<int>(surfaces.size()) - 1 : index;
    passes.list.push_back({index, work, last, target});
    last = target;
  };
  if (layer.is_unfiltered()) return add(copy);

  const Extent from = layer.expression_extent();
  const bool reads_inline =
      std::ranges::any_of(layer.inputs(), [&](int input) { return !surfaces[input].is_stored(); });
  const bool repeats_reads =
      layer.stencil() ||
      passes.filters.at(index).down.most_weights() * std::int64_t{layer.extent.height} > from.height;
  if (repeats_reads && (reads_inline || !is_light(layer))) add(copy, from);
  if (layer.stencil()) return add(convolve);

  // A small image is bound by the time to start a pass, not by its taps.
  const int taps = taps_per_pixel(passes.filters.at(index));
  if (taps <= 16 || taps * std::int64_t{layer.extent.width} * layer.extent.height < 8'000'000)
    return add(filter);
  add(filter_down, Extent{from.width, layer.extent.height});
  add(filter_across);
}

}  // namespace

Passes split_into_passes(const Plan& plan) {
  Passes passes;
  for (const Layer& layer : plan.layers)
    passes.surfaces.push_back({layer.extent, Sample::f32, layer.channel_count == 1 ? 1 : 4});
  for (int index = 0; index < plan.layer_count(); ++index) {
    const Layer& layer = plan.layers[index];
    if (layer.source()) continue;
    const std::vector<int> inputs = layer.inputs();
    if (layer.filter()) passes.filters.emplace(index, Resample::of(*layer.filter()));
    const bool is_bilinear_enlargement = layer.filter() &&
                                         layer.extent.height > layer.expression_extent().height &&
                                         taps_per_pixel(passes.filters.at(index)) <= 4;
    if (is_bilinear_enlargement && is_light(layer) &&
        (inputs.empty() || passes.surfaces[inputs[0]].is_stored())) {
      passes.surfaces[index].extent = {};  // Four reads cost less than writing it out.
    } else {
      add_passes(plan, index, passes);
    }
  }
  return passes;
}

}  // namespace tonemill::shader
