#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include "tonemill/message.h"

namespace tonemill {

#pragma GCC visibility push(default)
/// The one exception that Tonemill throws. `what` is a single line that names the cause.
class Error : public std::runtime_error {
 public:
  enum class Kind {
    failed,      ///< A file or a job failed.
    wrong_call,  ///< The request itself makes no sense.
  };

  Error(Kind kind, Message message)
      : std::runtime_error(message.worded()),
        kind_(kind),
        message_(std::make_shared<Message>(std::move(message))) {}
  Error(Kind kind, const std::string& text) : Error(kind, Message{text}) {}

  [[nodiscard]] Kind kind() const { return kind_; }
  /// For a program that words it in its own terms.
  [[nodiscard]] const Message& message() const { return *message_; }

 private:
  Kind kind_;
  std::shared_ptr<const Message> message_;  ///< Shared, so that copying cannot throw.
};
#pragma GCC visibility pop

}  // namespace tonemill
