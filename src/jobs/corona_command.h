#pragma once

#include <functional>

#include "core/text.h"

namespace tonemill {

struct Console {
  std::function<void(const std::string&)> print;  ///< Results.
  std::function<void(std::string_view)> say;      ///< A line of anything else.
};

/// Does what CoronaImageCmd would with these arguments. Returns whether every file was done.
bool run_corona_command(const Names& arguments, const Console& console);

}  // namespace tonemill
