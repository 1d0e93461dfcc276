#pragma once

#include <fmt/format.h>
#include <tonemill/error.h>

#include <string>
#include <utility>

namespace tonemill {

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(Error::Kind::failed, fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
[[noreturn]] void wrong_call(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(Error::Kind::wrong_call, fmt::format(format, std::forward<Args>(args)...));
}

/// Where a piece of input came from: a file, a line of one, or an option.
struct Origin {
  std::string place;
  Error::Kind kind = Error::Kind::failed;

  /// Runs `work`, and puts the place in front of any error that it throws.
  template <class Work>
  decltype(auto) blame(Work&& work) const {
    try {
      return std::forward<Work>(work)();
    } catch (const Error& error) {
      throw Error(kind == Error::Kind::failed ? error.kind() : kind, place + ": " + error.what());
    }
  }
};

}  // namespace tonemill
