#include "terminal.h"

#include <algorithm>

#include "core/fail.h"
#include "core/platform.h"
#include "core/process.h"

namespace tonemill {
namespace {

std::size_t status_width = 0;

/// With spaces, which every terminal knows.
std::string erase_status() {
  const std::size_t width = std::exchange(status_width, 0);
  return width > 0 ? "\r" + std::string(width, ' ') + "\r" : "";
}

std::optional<std::string> as_typed(const Option& option) {
  const std::string flag = option.name == "output" ? "-o" : flag_of(option);
  return option.value.empty() ? flag : flag + " " + shell_words({option.value});
}

}  // namespace

std::string flag_of(const Option& option) {
  std::string flag = "--" + option.name;
  std::ranges::replace(flag, '_', '-');
  return flag;
}

std::string worded(const Message& message) { return message.worded(as_typed); }

void say(std::string_view line) {
  write_text_to(stderr, fmt::format("{}tonemill: {}\n", erase_status(), printable(line)));
}

void say_all(const Notes& notes) {
  for (const Note& note : notes) say(worded(note.message));
}

void show_status(std::string_view line) {
  write_text_to(stderr, fmt::format("\r{:<{}}", printable(line), status_width));
  status_width = std::max(status_width, line.size());
}

void print(const std::string& result) {
  write_text_to(stderr, erase_status());
  if (!write_text_to(stdout, result)) fail("cannot write to standard output");
}

}  // namespace tonemill
