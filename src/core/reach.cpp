#include "core/reach.h"

#include <algorithm>

#include "core/fail.h"

namespace tonemill {

Reach::Reach(const std::vector<Path>& folders) : folders_(std::in_place) {
  for (const Path& folder : folders) folders_->push_back(canonical(folder));
}

void Reach::check(const Path& path) const {
  if (!folders_) return;
  std::error_code error;
  const Path real = weakly_canonical(absolute(path, error), error);
  const auto holds_it = [&](const Path& folder) {
    return std::mismatch(folder.begin(), folder.end(), real.begin(), real.end()).first == folder.end();
  };
  if (error || std::ranges::none_of(*folders_, holds_it))
    fail({"open another with", {"folder"}}, "{}: it is outside the folders that were opened", path.string());
}

}  // namespace tonemill
