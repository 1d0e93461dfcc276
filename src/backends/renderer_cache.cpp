#include "backends/renderer_cache.h"

#include <algorithm>

#include "core/digest.h"

namespace tonemill {
namespace {

std::string structure_of(const Plan& plan) {
  Digest digest;
  digest.add(plan.precision).add(plan.uniforms.size());
  for (const Layer& layer : plan.layers) digest.add(layer.structure());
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
