#pragma once

#include <list>
#include <string>

#include "core/row_source.h"

namespace tonemill {

/// Whole layers by a digest of their content, so that a changed look works out only what follows the change.
/// The least recently used go first. One thread at a time.
class LayerCache {
 public:
  explicit LayerCache(std::size_t limit_bytes) : limit_bytes_(limit_bytes) {}

  /// An image with no channels if it is not here.
  Image find(const std::string& content);
  /// A digest may stand on the addresses of `sources`, so they are kept too.
  void keep(const std::string& content, const Image& layer, const Sources& sources);
  void clear() { recent_.clear(); }

 private:
  struct Entry {
    std::string content;
    Image layer;
    Sources sources;
  };

  std::size_t limit_bytes_;
  std::list<Entry> recent_;
};

}  // namespace tonemill
