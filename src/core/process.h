#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/text.h"

namespace tonemill {

/// Another program, started with no shell. A bare name is looked for on the PATH. Our Ctrl-C does not reach
/// it, so that we can say what became of its work.
class Process {
 public:
  enum class Flow {
    to_it,    ///< We `write`, and get its output at the end.
    from_it,  ///< It has no input, and we `read` its output as it comes.
  };

  /// With `most_processor_seconds`, it is ended once it has used them.
  explicit Process(const Names& command, std::optional<int> most_processor_seconds = {},
                   Flow flow = Flow::to_it);
  /// Ends a program that was not waited for.
  ~Process();

  /// To its standard input. If it has stopped reading, this fails with what it said.
  void write(std::string_view bytes);
  /// Fewer bytes than fill `into` mean that its output has ended.
  std::size_t read(std::span<char> into);

  struct Ending {
    enum class Kind { succeeded, failed, crashed, out_of_time };

    Kind kind;
    std::string output;
    std::string errors;
    std::string cause = {};  ///< Of a crash.

    /// That, or the end of its standard error, on one line.
    [[nodiscard]] std::string last_words() const;
  };

  /// Closes its input and waits.
  Ending wait();
  /// The same, but any ending other than success fails with its cause.
  Ending finish();

 private:
  /// False if it has stopped reading.
  bool send(std::string_view bytes);

  struct State;
  std::string name_;
  std::unique_ptr<State> state_;
};

/// Whether `Process` would find it.
bool is_installed(const std::string& program);
/// A line for a user who lacks it.
std::string how_to_get_ffmpeg();

/// What starts apps/jxr. On Windows that is part of the one program, and this is its argument.
Names jpeg_xr_decoder_command();
inline constexpr const char* jpeg_xr_decoder_argument = "--decode-jpeg-xr";

/// Quoted for this system's shell, so that it can be shown and pasted.
std::string shell_words(const Names& command);

}  // namespace tonemill
