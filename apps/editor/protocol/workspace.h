#pragma once

#include <nlohmann/json.hpp>

#include <functional>

#include "core/reach.h"
#include "look/look.h"

namespace tonemill {

/// The folders that the editor may use: those that the user opened, and one of its own for what is dropped on
/// the page.
class Workspace {
 public:
  explicit Workspace(const std::vector<Path>& opened);
  Workspace(const Workspace&) = delete;
  ~Workspace();

  [[nodiscard]] const std::vector<Path>& folders() const { return folders_; }
  [[nodiscard]] const Reach& reach() const { return reach_; }
  /// Its subfolders and files, without the hidden ones.
  [[nodiscard]] nlohmann::json list(const Path& folder) const;

  /// A new place for a dropped file, of whose name only the last part is used.
  Path place_for_upload(const std::string& name);
  [[nodiscard]] bool is_upload(const Path& path) const;
  /// Copies the dropped files that a look names into `folder`, since they go when the editor does.
  [[nodiscard]] Look with_uploads_kept(Look look, const Path& folder) const;

 private:
  std::vector<Path> folders_;
  Path uploads_;
  Reach reach_;
  int upload_count_ = 0;
};

}  // namespace tonemill
