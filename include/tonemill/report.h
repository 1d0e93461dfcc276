#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tonemill/message.h"

namespace tonemill {

/// What became of one source.
struct FileReport {
  enum class Status { rendered, encoded, metered, skipped, failed };

  Status status = Status::rendered;
  std::filesystem::path input = {};
  std::filesystem::path output = {};
  std::optional<std::int64_t> frame = {};
  Notes notes = {};
  std::optional<Message> failure = {};
  std::vector<std::filesystem::path> read = {};  ///< Every file that the result depends on.
  std::vector<std::filesystem::path> written = {};
};

inline std::string name_of(FileReport::Status status) {
  return std::array{"rendered", "encoded", "metered", "skipped", "failed"}.at(
      static_cast<std::size_t>(status));
}

/// Frames that a sequence lacks.
struct Gap {
  std::string sequence;
  std::vector<std::pair<std::int64_t, std::int64_t>> runs;  ///< The first and last frame of each.
};

struct Report {
  Notes notes = {};  ///< Those that are about no single file.
  std::vector<FileReport> files = {};
  std::vector<Gap> gaps = {};
  /// False if a file failed or was left out, or a frame is missing.
  bool is_complete = true;
};

/// Hears of a job as it goes, one call at a time, on any thread. Each part is optional.
struct Listener {
  /// A batch starts to meter, render or encode `count` files. One picture has no passes.
  std::function<void(FileReport::Status pass, std::size_t count)> on_pass_start = {};
  std::function<void()> on_pass_end = {};
  std::function<void(const FileReport&)> on_file = {};
  std::function<void(const Note&)> on_note = {};
  std::function<void(const Gap&)> on_gap = {};
  /// Asked before each file, from several threads. True ends the job with an error, once the files in hand
  /// are done.
  std::function<bool()> is_interrupted = {};
};

}  // namespace tonemill
