#include "core/reach.h"

#include <algorithm>

#include "core/fail.h"

namespace tonemill {
namespace {

/// Both are settled. Their text is compared, since libstdc++ takes \\host\share and \host\share for equal.
bool holds(const Path& folder, const Path& path) {
  return (path / "").native().starts_with((folder / "").native());
}

}  // namespace

Reach::Reach(const std::vector<Path>& folders) : folders_(std::in_place) {
  for (const Path& folder : folders) {
    folders_->push_back(settled(folder / "."));  // An empty name would hold every path.
    for (const Path& name : {folder, folders_->back()}) shares_.insert(network_share_of(name));
  }
}

void Reach::check(const Path& path) const {
  if (!folders_) return;
  // Even to look for a file on another machine tells that machine who the user is.
  const Path share = network_share_of(path);
  if (share.empty() || shares_.contains(share)) {
    std::error_code error;
    const Path real = case_folded(real_path(path, error));
    if (!error && std::ranges::any_of(*folders_, [&](const Path& folder) { return holds(folder, real); }))
      return;
  }
  fail({"open another with", {"folder"}}, "{}: it is outside the folders that were opened", path.string());
}

}  // namespace tonemill
