#pragma once

#include "tonemill/report.h"

namespace tonemill {

/// Gathers a report, and tells a listener as it goes. One thread at a time.
class Reporter {
 public:
  explicit Reporter(const Listener& listener) : listener_(listener) {}

  void start_pass(FileReport::Status pass, std::size_t count) const {
    if (listener_.on_pass_start) listener_.on_pass_start(pass, count);
  }

  void end_pass() const {
    if (listener_.on_pass_end) listener_.on_pass_end();
  }

  void file(const FileReport& file) {
    if (file.status == FileReport::Status::failed) fall_short();
    if (file.status != FileReport::Status::metered) report_.files.push_back(file);
    if (listener_.on_file) listener_.on_file(file);
  }

  /// A clip's frames are only told, so that the report does not grow with its length, and the clip is only
  /// kept.
  void tell(const FileReport& frame) const {
    if (listener_.on_file) listener_.on_file(frame);
  }
  void keep(const FileReport& clip) { report_.files.push_back(clip); }

  void note(const Note& note) {
    report_.notes.push_back(note);
    if (listener_.on_note) listener_.on_note(note);
  }

  void gap(const Gap& gap) {
    report_.gaps.push_back(gap);
    if (listener_.on_gap) listener_.on_gap(gap);
  }

  void fall_short() { report_.is_complete = false; }

  /// Any thread may ask.
  [[nodiscard]] bool is_interrupted() const { return listener_.is_interrupted && listener_.is_interrupted(); }
  [[nodiscard]] const Report& report() const { return report_; }

 private:
  const Listener& listener_;
  Report report_;
};

}  // namespace tonemill
