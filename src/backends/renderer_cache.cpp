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
  const std::string key = Digest().add(backend).add(structure_of(plan)).text();
  const std::scoped_lock lock(mutex_);
  const auto* known = recent_.find(key);
  return known != nullptr ? *known : recent_.keep(key, make_renderer(backend, plan));
}

}  // namespace tonemill
