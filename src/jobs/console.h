#pragma once

#include <functional>

#include "core/text.h"

namespace tonemill {

/// How a job that takes a while speaks.
struct Console {
  std::function<void(const std::string&)> print;  ///< Results.
  std::function<void(std::string_view)> say;      ///< A line of anything else.
  /// On a terminal only: a line that the next one replaces.
  std::function<void(std::string_view)> show_status = {};
  std::function<bool()> is_interrupted = [] { return false; };
};

}  // namespace tonemill
