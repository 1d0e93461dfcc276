#pragma once

#include <fmt/format.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tonemill/error.h"

namespace tonemill {

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(Error::Kind::failed, fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
[[noreturn]] void fail(const Remedy& remedy, fmt::format_string<Args...> format, Args&&... args) {
  throw Error(Error::Kind::failed, Message{fmt::format(format, std::forward<Args>(args)...), {remedy}});
}

[[noreturn]] inline void fail_on_file(int error_number, const std::string& text) {
  throw Error(Error::Kind::failed, Message{.text = text, .error_number = error_number});
}

template <class... Args>
[[noreturn]] void wrong_call(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(Error::Kind::wrong_call, fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
[[noreturn]] void wrong_call(const Remedy& remedy, fmt::format_string<Args...> format, Args&&... args) {
  throw Error(Error::Kind::wrong_call, Message{fmt::format(format, std::forward<Args>(args)...), {remedy}});
}

[[noreturn]] inline void wrong_option(const Option& option, const std::string& why,
                                      const std::vector<Remedy>& remedies = {}) {
  throw Error(Error::Kind::wrong_call, Message{why, remedies, option});
}

/// Where a piece of input came from: a file, a line of one, or an option.
struct Origin {
  std::string place;
  Error::Kind kind = Error::Kind::failed;
  std::optional<Option> option = {};

  static Origin of(const Option& option) { return {"", Error::Kind::wrong_call, option}; }

  /// Runs `work`, and puts the origin in front of any error that it throws.
  template <class Work>
  decltype(auto) blame(Work&& work) const {
    try {
      return std::forward<Work>(work)();
    } catch (const Error& error) {
      Message message = error.message();
      if (!place.empty()) message.text = place + ": " + message.text;
      if (!message.about) message.about = option;
      throw Error(kind == Error::Kind::failed ? error.kind() : kind, message);
    }
  }
};

}  // namespace tonemill
