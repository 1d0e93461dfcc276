#include "protocol/task.h"

#include "protocol/wording.h"

namespace tonemill::page {

void Task::start(const std::string& verb, int total, Body body) {
  if (progress().is_running) fail("wait for the work that is going on, or cancel it");
  thread_ = {};
  is_cancelled_ = false;
  progress_ = {verb, 0, total, true};
  thread_ = std::jthread([this, verb, body = std::move(body)] {
    const auto start_pass = [&](FileReport::Status pass, std::size_t count) {
      const std::scoped_lock lock(mutex_);
      progress_ = {pass == FileReport::Status::metered ? "Metering" : verb, 0, static_cast<int>(count), true};
    };
    const auto count_file = [&](const FileReport&) {
      const std::scoped_lock lock(mutex_);
      progress_.done = std::min(progress_.done + 1, progress_.total);
    };
    Remarks remarks;
    try {
      remarks = body({.on_pass_start = start_pass, .on_file = count_file, .is_interrupted = [&] {
                        return is_cancelled_.load();
                      }});
    } catch (const std::exception&) {
      remarks = {is_cancelled_ ? Remark{"Cancelled."} : remark_on_failure()};
    }
    const std::scoped_lock lock(mutex_);
    progress_.is_running = false;
    progress_.remarks = remarks;
  });
}

Progress Task::progress() const {
  const std::scoped_lock lock(mutex_);
  return progress_;
}

}  // namespace tonemill::page
