#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tonemill::formula {

struct Token {
  enum class Kind { number, name, sign, end };

  Kind kind;
  std::string_view text;
  int line;
  int column;  ///< From 1.

  [[nodiscard]] bool is(std::string_view sign) const { return kind == Kind::sign && text == sign; }
  /// For a message.
  [[nodiscard]] std::string quoted() const;
  [[noreturn]] void fail(const std::string& why) const;
};

/// The last is the end. Comments run from # or // to the end of their line.
std::vector<Token> tokens_of(std::string_view text);

}  // namespace tonemill::formula
