#include "core/process.h"

#include <algorithm>

#include "core/fail.h"

namespace tonemill {

std::string Process::Ending::last_words() const {
  if (!cause.empty()) return cause;
  const std::vector<std::string_view> lines = words(errors, "\r\n");
  return join({lines.end() - std::min<std::ptrdiff_t>(std::ssize(lines), 3), lines.end()}, "; ");
}

void Process::write(std::string_view bytes) {
  if (send(bytes)) return;
  finish();
  fail("{} stopped reading its input", name_);
}

Process::Ending Process::finish() {
  Ending ending = wait();
  if (ending.kind == Ending::Kind::succeeded) return ending;
  const std::string words = ending.last_words();
  fail("{} failed: {}", name_, words.empty() ? "it gave no reason" : words);
}

}  // namespace tonemill
