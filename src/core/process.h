#pragma once

#include <memory>

#include "core/text.h"

namespace tonemill {

// platform.cpp implements this.

/// Another program, started with no shell. It is looked for on the PATH.
class Process {
 public:
  explicit Process(const Names& command);
  /// Ends a program that was not waited for.
  ~Process();

  /// To its standard input. If it has stopped reading, this fails with what it said.
  void write(std::string_view bytes);
  /// Closes its input and waits. Returns what it printed, or fails with its last words.
  std::string finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tonemill
