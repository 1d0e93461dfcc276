#include "terminal.h"

#include <algorithm>
#include <iostream>

#include "core/fail.h"
#include "core/text.h"

namespace tonemill {
namespace {

bool status_is_showing = false;

std::string erase_status() { return std::exchange(status_is_showing, false) ? "\r\033[K" : ""; }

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
  std::cerr << fmt::format("{}tonemill: {}\n", erase_status(), printable(line));
}

void say_all(const Notes& notes) {
  for (const Note& note : notes) say(worded(note.message));
}

void show_status(std::string_view line) {
  std::cerr << erase_status() + printable(line);
  status_is_showing = true;
}

void print(const std::string& result) {
  std::cerr << erase_status();
  if (!(std::cout << result << std::flush)) fail("cannot write to standard output");
}

}  // namespace tonemill
