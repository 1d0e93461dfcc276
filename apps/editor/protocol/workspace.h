#pragma once

#include "core/reach.h"
#include "look/look.h"
#include "protocol/messages.h"

namespace tonemill::page {

/// The folders that the editor may use: those that the user opened or else all of this machine's, and one of
/// its own for what is dropped on the page.
class Workspace {
 public:
  /// With no folders, it reaches every drive.
  Workspace(const std::vector<Path>& opened, const Path& own_folder);

  [[nodiscard]] bool reaches_all() const { return reaches_all_; }
  /// Where the file browser starts from.
  [[nodiscard]] const std::vector<Path>& places() const { return places_; }
  [[nodiscard]] const Reach& reach() const { return reach_; }
  /// Its subfolders and files, without the hidden ones.
  [[nodiscard]] std::vector<Entry> list(const Path& folder) const;

  /// A browser does not say where a dropped file lies. This finds them all in one of these folders, or none.
  [[nodiscard]] Names locate(const std::vector<DroppedFile>& files, std::vector<Path> folders) const;
  /// Of its name only the last part is used. Files that are dropped together share a `drop`.
  [[nodiscard]] Path place_for_upload(const std::string& drop, const std::string& name) const;
  [[nodiscard]] bool is_upload(const Path& path) const;
  /// Copies the dropped files that a look names into `folder`, since they are not kept for ever.
  [[nodiscard]] Look with_uploads_kept(Look look, const Path& folder) const;
  /// Those that are over a day old, and that no kept work mentions.
  void remove_unused_uploads(const std::function<bool(const std::string& drop)>& is_mentioned) const;

 private:
  bool reaches_all_;
  std::vector<Path> places_;
  Path uploads_;
  Reach reach_;
};

/// Those of a folder, or those that a pattern or a glob names.
std::vector<StripPicture> pictures_of(const std::string& folder, const Reach& reach);

/// Letters and digits, which no one can guess.
std::string new_secret();
/// Whether it could be one, and so is safe as a file's name.
bool is_like_secret(const std::string& text);

}  // namespace tonemill::page
