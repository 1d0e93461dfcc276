#pragma once

#include <optional>
#include <set>
#include <vector>

#include "core/files.h"

namespace tonemill {

/// The folders within which a session may read and write, wherever links lead. By default, all.
class Reach {
 public:
  Reach() = default;
  explicit Reach(const std::vector<Path>& folders);

  /// Fails for a path outside them, and names it.
  void check(const Path& path) const;

 private:
  std::optional<std::vector<Path>> folders_;
  std::set<Path> shares_;
};

}  // namespace tonemill
