#pragma once

#include "core/files.h"
#include "protocol/messages.h"

namespace tonemill::page {

/// Keeps each piece of work in a file of its own, so that no stop or crash loses it.
class Store {
 public:
  explicit Store(Path folder);

  void keep(const Work& work) const;
  [[nodiscard]] Work read(const std::string& id) const;
  /// The newest first: all that is unsaved, and else one for each folder.
  [[nodiscard]] std::vector<RecentWork> recent() const;

  /// Past a limit, the oldest go, and the saved before the unsaved.
  void prune() const;
  [[nodiscard]] bool mentions(const std::string& text) const;

 private:
  [[nodiscard]] Path file_of(const std::string& id) const;
  [[nodiscard]] std::vector<RecentWork> all() const;

  Path folder_;
};

/// The editor's own, among this user's. Where that cannot be made, a temporary one.
Path editors_folder();

}  // namespace tonemill::page
