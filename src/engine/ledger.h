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
  /// Whether the list has it as ours, and it is now smaller.
  [[nodiscard]] bool has_shrunk(const Path& path);
  [[nodiscard]] std::optional<Provenance> provenance_of(const Path& path);

  /// Call these before the file is committed, so that a kill leaves none unrecorded. Returns whether the file
  /// system took the mark.
  static bool mark(AtomicFile& file);
  void record(AtomicFile& file, const Provenance& provenance);

 private:
  struct List {
    std::map<std::string, Provenance> by_entry;
    std::map<std::string, double> bytes_by_name;  ///< As each was last written.
  };

  /// Under the lock.
  const List& list_of(const Path& folder);

  std::string writer_;
  std::mutex mutex_;
  std::map<Path, List> folders_;
};

}  // namespace tonemill
