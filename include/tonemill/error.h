#pragma once

#include <stdexcept>
#include <string>

namespace tonemill {

/// The one exception that Tonemill throws. Its message is a single line that names the cause.
class [[gnu::visibility("default")]] Error : public std::runtime_error {
 public:
  enum class Kind {
    failed,      ///< A file or a job failed.
    wrong_call,  ///< The request itself makes no sense.
  };

  Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  [[nodiscard]] Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

}  // namespace tonemill
