#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/platform.h"

namespace tonemill {

using FileHandle = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

// Errors name the cause and leave the file's name to the caller's `Origin`.

FileHandle open_for_reading(const Path& path);

/// The first `size` bytes of a file, or all of it if it is shorter.
std::string read_start(const Path& path, std::size_t size);

/// A whole file. One of more than `limit_mib` is refused.
std::string read_file(const Path& path, std::size_t limit_mib);

/// A file that appears under its name, whole, at `commit`, and otherwise not at all. Its errors name it.
class AtomicFile {
 public:
  explicit AtomicFile(const Path& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);
  void seek(std::uint64_t offset);
  /// For a library that writes by itself.
  [[nodiscard]] std::FILE* stream() const { return file_.get(); }
  /// Where what has been written so far can be read.
  const Path& draft();
  /// Ends the writing, so that the draft has the size and time that the file will have.
  void close();
  void commit();

  /// Where it will stand, with links followed.
  [[nodiscard]] const Path& target() const { return target_; }

 private:
  [[noreturn]] void fail_because(std::string_view cause) const;

  Path name_;
  Path target_;
  Path draft_;
  std::optional<std::size_t> bytes_since_writeback_;  ///< Set if it replaces a file.
  FileHandle file_{nullptr, std::fclose};
};

void write_file(const Path& path, std::string_view bytes);

/// Sorted, each with `folder` before it. Its errors name it.
std::vector<Path> entries_of(const Path& folder);

/// With any folders above it that are missing. Its errors name it.
void make_folder(const Path& path);

/// Removes the drafts that killed runs have left in a folder, and none that is still being written.
void remove_abandoned_drafts(const Path& folder);

}  // namespace tonemill
