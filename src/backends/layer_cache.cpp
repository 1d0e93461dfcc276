#include "backends/layer_cache.h"

#include <algorithm>

namespace tonemill {

Image LayerCache::find(const std::string& content) {
  const auto found = std::ranges::find(recent_, content, &Entry::content);
  if (found == recent_.end()) return {};
  recent_.splice(recent_.begin(), recent_, found);
  return found->layer;
}

void LayerCache::keep(const std::string& content, const Image& layer, const Sources& sources) {
  recent_.push_front({content, layer, sources});
  std::size_t bytes = 0;
  for (auto entry = recent_.begin(); entry != recent_.end(); ++entry) {
    bytes += entry->layer.channels[0].row_stride_bytes * entry->layer.extent.height;
    if (bytes > limit_bytes_) return void(recent_.erase(entry, recent_.end()));
  }
}

}  // namespace tonemill
