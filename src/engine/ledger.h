#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "core/files.h"

namespace tonemill {

/// What a batch made an output from.
struct Provenance {
  std::string source;  ///< A digest of the source's place.
  std::string recipe;  ///< A digest of all that decides the picture.

  static std::string source_key(const Path& source);
};

/// Which files Tonemill wrote, and from what. A file that has been touched since no longer counts. Each gets
/// a mark where the file system has room for one; a hidden list in its folder holds the rest. Any number of
/// threads may use it.
class Ledger {
 public:
  /// Processes that write into one folder at once each give a name, since appends can be lost over a network.
  explicit Ledger(std::string writer = {}) : writer_(std::move(writer)) {}

  [[nodiscard]] bool is_ours(const Path& path);
  /// Whether it was ours, and is now smaller.
  [[nodiscard]] static bool has_shrunk(const Path& path);
  [[nodiscard]] std::optional<Provenance> provenance_of(const Path& path);

  /// Call these before the file is committed, so that a kill leaves none unrecorded. Returns whether the file
  /// system took the mark.
  static bool mark(AtomicFile& file);
  void record(AtomicFile& file, const Provenance& provenance);

 private:
  std::string writer_;
  std::mutex mutex_;
  std::map<Path, std::map<std::string, Provenance>> folders_;
};

}  // namespace tonemill
