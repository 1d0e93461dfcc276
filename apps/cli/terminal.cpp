#include <iostream>

#include "commands.h"
#include "core/platform.h"

namespace tonemill {
namespace {

bool status_is_showing = false;

std::string erase_status() { return std::exchange(status_is_showing, false) ? "\r\033[K" : ""; }

void show_status(std::string_view line) {
  std::cerr << erase_status() + printable(line);
  status_is_showing = true;
}

}  // namespace

void say(std::string_view line) {
  std::cerr << fmt::format("{}tonemill: {}\n", erase_status(), printable(line));
}

void say_all(const Names& lines) { std::ranges::for_each(lines, say); }

void print(const std::string& result) {
  std::cerr << erase_status();
  if (!(std::cout << result << std::flush)) fail("cannot write to standard output");
}

Console console() {
  return {print, say, standard_error_is_terminal() ? show_status : nullptr, was_interrupted};
}

}  // namespace tonemill
