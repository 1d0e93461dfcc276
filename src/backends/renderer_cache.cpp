#include "backends/renderer_cache.h"

#include <algorithm>

#include "core/digest.h"
#include "graph/graph.h"

namespace tonemill {
namespace {

void add_taps(Digest& digest, const Taps& taps) {
  for (int i = 0; i < taps.output_size(); ++i) digest.add(taps.first(i)).add_all(taps.weights(i));
  digest.add(taps.input_size());
}

std::string structure_of(const Plan& plan) {
  Digest digest;
  digest.add(plan.precision).add(plan.uniforms.size());
  for (const Layer& layer : plan.layers) {
    digest.add(layer.extent.width)
        .add(layer.extent.height)
        .add(layer.channel_count)
        .add(layer.source.value_or(-1));
    const Graph graph(layer.expression);
    for (const auto& [value, args] : graph.steps) {
      digest.add(value->op).add(value->constant).add(value->index).add(value->channel);
      digest.add_all(std::span(args).first(value->args.size()));
      if (value->table) digest.add(value->table->size).add_all(value->table->values);
    }
    digest.add_all(graph.outputs);
    if (layer.stencil) digest.add_all(layer.stencil->taps);
    if (layer.filter) add_taps(digest, layer.filter->across);
    if (layer.filter) add_taps(digest, layer.filter->down);
  }
  for (const Meter& meter : plan.meters) digest.add(meter.layer).add(meter.slot).add(meter.trim);
  return digest.text();
}

}  // namespace

std::shared_ptr<const Renderer> RendererCache::get(Backend backend, const Plan& plan) {
  constexpr std::size_t most_kept = 12;
  const std::string key = Digest().add(backend).add(structure_of(plan)).text();
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(recent_, key, [](const auto& entry) { return entry.first; });
  if (found != recent_.end()) {
    recent_.splice(recent_.begin(), recent_, found);
  } else {
    recent_.emplace_front(key, make_renderer(backend, plan));
    recent_.resize(std::min(recent_.size(), most_kept));
  }
  return recent_.front().second;
}

}  // namespace tonemill
