#pragma once

#include <atomic>
#include <mutex>
#include <thread>

#include "protocol/messages.h"
#include "tonemill/report.h"

namespace tonemill::page {

/// Long work on a thread of its own, one piece at a time, which the page can follow and cancel.
class Task {
 public:
  /// It returns what to tell the user.
  using Body = std::function<Remarks(const Listener&)>;

  Task() = default;
  Task(const Task&) = delete;
  ~Task() { cancel(); }

  /// `total` counts the pictures that it will do.
  void start(const std::string& verb, int total, Body body);
  void cancel() { is_cancelled_ = true; }
  [[nodiscard]] Progress progress() const;

 private:
  mutable std::mutex mutex_;
  Progress progress_;
  std::atomic<bool> is_cancelled_ = false;
  std::jthread thread_;
};

}  // namespace tonemill::page
