#pragma once

#include <map>
#include <set>

#include "core/files.h"
#include "jobs/render.h"

namespace tonemill {

/// A digest of all that decides a picture: the program, the options, the look, and each file's size and time.
std::string recipe_of(const RenderJob& job, const ChosenLook& chosen);

/// Which recipe each output was made by, kept in a hidden file in its folder. An output that has been touched
/// since no longer counts.
class Journal {
 public:
  /// Reads the journals beside these outputs.
  explicit Journal(const std::vector<Path>& outputs);

  [[nodiscard]] bool has(const Path& output, const std::string& recipe) const;
  /// A line that is lost, as when two machines append at once, only costs a frame rendered again.
  static void record(const Path& output, const std::string& recipe);

 private:
  std::set<std::string> entries_;
};

}  // namespace tonemill
