#pragma once

// platform.cpp implements this.

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/text.h"

namespace tonemill {

/// Another program, started with no shell. A bare name is looked for on the PATH. Our Ctrl-C does not reach
/// it, so that we can say what became of its work.
class Process {
 public:
  /// With `most_processor_seconds`, it is ended once it has used them.
  explicit Process(const Names& command, std::optional<int> most_processor_seconds = {});
  /// Ends a program that was not waited for.
  ~Process();

  /// To its standard input. If it has stopped reading, this fails with what it said.
  void write(std::string_view bytes);

  struct Ending {
    enum class Kind { succeeded, failed, crashed, out_of_time };

    Kind kind;
    std::string output;
    std::string last_words;  ///< From its standard error, on one line.
  };

  /// Closes its input and waits.
  Ending wait();
  /// The same, but any ending other than success fails with its cause.
  Ending finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tonemill
