#pragma once

#include <chrono>
#include <set>

#include "jobs/batch/batch.h"

namespace tonemill {

/// Tells of one pass over the files: a bar on a terminal, plain lines elsewhere, or JSON for a script.
class Progress {
 public:
  /// `verb` is what is being done, such as "rendered". With `names_each`, a log gets a line for every file.
  Progress(const Batch& batch, std::string verb, std::size_t total, bool names_each);

  /// Says each note once, however many files give it.
  void done(const Item& item, const Names& notes = {});
  void skipped(const Item& item);
  void failed(const Item& item, const std::string& cause);
  /// Sums up, or fails if the user has interrupted.
  void finish();

  [[nodiscard]] std::size_t failures() const { return failed_; }

 private:
  void advance(const Item& item, const std::string& status, const Names& notes);
  [[nodiscard]] double seconds() const;

  const Console& console_;
  bool as_json_;
  std::string verb_;
  std::size_t total_;
  bool names_each_;
  std::size_t done_ = 0, skipped_ = 0, failed_ = 0;
  std::set<std::string> said_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Tells of the frames that are missing, and returns whether there are any.
bool report_gaps(const Batch& batch);

/// Runs `work` for each item, several at once, and what it returns in order. A failure is reported, then
/// passed to `after_failure`, and the rest go on; a wrong call ends them all.
void for_each_item(const std::vector<Item*>& items, const Batch& batch, Progress& progress,
                   const std::function<InOrder(Item&)>& work,
                   const std::function<void(Item&)>& after_failure = {});

}  // namespace tonemill
