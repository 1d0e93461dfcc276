#pragma once

// How the program speaks. Only here is an option spelt as a flag.

#include <optional>
#include <string>
#include <string_view>

#include "tonemill/message.h"

namespace tonemill {

/// --input-space for input_space.
std::string flag_of(const Option& option);

/// With its remedies as flags.
std::string worded(const Message& message);

/// A line on standard error.
void say(std::string_view line);
void say_all(const Notes& notes);
/// On a terminal: a line that the next one replaces.
void show_status(std::string_view line);

/// To standard output.
void print(const std::string& result);

}  // namespace tonemill
