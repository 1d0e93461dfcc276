#include "stages/formula/tokens.h"

#include <algorithm>

#include "core/fail.h"
#include "core/text.h"

namespace tonemill::formula {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr std::string_view name_letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

bool is_among(std::string_view text, std::size_t at, std::string_view letters) {
  return at < text.size() && letters.find(text[at]) != std::string_view::npos;
}

std::size_t end_of_run(std::string_view text, std::size_t from, std::string_view letters) {
  return std::min(text.find_first_not_of(letters, from), text.size());
}

std::size_t number_length(std::string_view text) {
  std::size_t end = end_of_run(text, 0, digits);
  if (is_among(text, end, ".")) end = end_of_run(text, end + 1, digits);
  const std::size_t exponent = end + (is_among(text, end + 1, "+-") ? 2 : 1);
  if (is_among(text, end, "eE") && is_among(text, exponent, digits)) end = end_of_run(text, exponent, digits);
  return end;
}

Token first_token(std::string_view rest, int line, int column) {
  if (is_among(rest, rest[0] == '.' ? 1 : 0, digits))
    return {Token::Kind::number, rest.substr(0, number_length(rest)), line, column};
  if (is_among(rest, 0, name_letters))
    return {Token::Kind::name, rest.substr(0, end_of_run(rest, 0, name_letters)), line, column};
  const bool is_pair = rest.starts_with("<=") || rest.starts_with(">=") || rest.starts_with("**");
  Token sign{Token::Kind::sign, rest.substr(0, is_pair ? 2 : 1), line, column};
  if (is_among(rest, 0, "+-*/^(),.;=<>?:")) return sign;
  const bool is_plain = rest[0] > ' ' && rest[0] <= '~';
  sign.fail(is_plain ? sign.quoted() + " has no meaning here"
                     : "only plain letters, digits and signs such as - and * can be here");
}

}  // namespace

std::string Token::quoted() const { return kind == Kind::end ? "the end" : "'" + excerpt(text) + "'"; }

void Token::fail(const std::string& why) const {
  tonemill::fail("{}column {}: {}", line > 1 ? fmt::format("its line {}, ", line) : "", column, why);
}

std::vector<Token> tokens_of(std::string_view text) {
  std::vector<Token> tokens;
  int line = 1;
  std::size_t line_start = 0;
  const auto column_of = [&](std::size_t at) { return static_cast<int>(at - line_start) + 1; };
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with('#') || rest.starts_with("//")) {
      at = std::min(text.find('\n', at), text.size());
    } else if (rest.starts_with('\n')) {
      ++line;
      line_start = ++at;
    } else if (is_among(rest, 0, " \t\r")) {
      ++at;
    } else {
      at += tokens.emplace_back(first_token(rest, line, column_of(at))).text.size();
      // As in C and the shading languages.
      if (tokens.back().kind == Token::Kind::number && is_among(text, at, "f") &&
          !is_among(text, at + 1, name_letters))
        ++at;
    }
  }
  tokens.push_back({Token::Kind::end, "", line, column_of(text.size())});
  return tokens;
}

}  // namespace tonemill::formula
