#pragma once

#include <memory>

#include "core/text.h"

namespace tonemill {

// platform.cpp implements this.

/// Runs `work` in a copy of this process, for a library that bad input can crash. Gives its result, or
/// nothing if it crashed, and passes on its `Error`. The copy has this thread alone, and prints nothing.
std::optional<std::string> run_in_a_copy(const std::function<std::string()>& work);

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
