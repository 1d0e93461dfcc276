#pragma once

#include <chrono>
#include <nlohmann/json.hpp>
#include <set>

#include "tonemill/report.h"

namespace tonemill {

/// Tells of a render as it goes: a bar on a terminal, plain lines elsewhere, or JSON for a script.
class Progress {
 public:
  explicit Progress(bool as_json) : as_json_(as_json) {}

  /// It must not outlive this.
  Listener listener();

  /// For a script, which would otherwise hear nothing of a job that ended in an error.
  void tell_of_failure(const FileReport& file) const;

 private:
  struct Pass {
    FileReport::Status kind;
    std::size_t total;
    std::size_t done = 0, skipped = 0, failed = 0;
    std::set<std::string> said = {};
    std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();

    [[nodiscard]] std::size_t count() const { return done + skipped + failed; }
    [[nodiscard]] double seconds() const;
  };

  void tell_of(const FileReport& file);
  void tell_of_one_picture(const FileReport& file) const;
  void tell_of_gap(const Gap& gap) const;
  void show_pace(const FileReport& file) const;
  void end_pass();
  void print_for_script(const nlohmann::ordered_json& facts) const;

  bool as_json_;
  std::optional<Pass> pass_;
};

}  // namespace tonemill
