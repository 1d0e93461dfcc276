#include "core/text.h"

#include <algorithm>
#include <charconv>
#include <numeric>

#include "core/fail.h"

namespace tonemill {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  const std::size_t first = text.find_first_not_of(space);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(space) + 1 - first);
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return result;
}

std::string upper_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result)
    letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
  return result;
}

std::string join(const Names& names, std::string_view separator) {
  std::string result;
  for (const std::string& name : names) {
    if (&name != names.data()) result += separator;
    result += name;
  }
  return result;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  while (true) {
    const std::size_t end = text.find_first_of(separators);
    pieces.push_back(trim(text.substr(0, end)));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

std::vector<std::string_view> words(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces = split(text, separators);
  std::erase(pieces, std::string_view());
  return pieces;
}

void for_each_line(std::string_view text, const std::function<void(std::string_view)>& read) {
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(
        0, std::ranges::find_if(text, [](char c) { return c == '\r' || c == '\n'; }) - text.begin());
    text.remove_prefix(line.size());
    if (text.starts_with('\r')) text.remove_prefix(1);
    if (text.starts_with('\n')) text.remove_prefix(1);
    try {
      read(line);
    } catch (const Error& error) {
      fail("line {}: {}", number, error.what());
    }
  }
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc() || stop != end) return std::nullopt;
  return number;
}

double shortest(double number) { return *parse_number(fmt::format("{}", static_cast<float>(number))); }

std::string_view as_utf8(std::string_view bytes) {
  if (bytes.find('\0') != std::string_view::npos) {
    fail("line 1: this is UTF-16 or binary data, not UTF-8 text; save it as UTF-8");
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  return bytes;
}

std::string suggest(std::string_view wrong, const Names& right) {
  if (right.empty()) return "there are none";
  const std::string typed = lower_case(excerpt(wrong));
  Names family;
  std::ranges::copy_if(right, std::back_inserter(family), [&](const std::string& name) {
    return typed.size() > 2 && lower_case(name).starts_with(typed);
  });
  if (family.size() > 1) return "choose from " + join(family);
  const auto distance = [&](const std::string& name) {
    const std::string candidate = lower_case(name);
    const bool part = typed.size() > 2 && candidate.find(typed) != std::string::npos;
    return std::min(edit_distance(typed, candidate), part ? 2 : std::string::npos);
  };
  const std::string& nearest = *std::ranges::min_element(right, {}, distance);
  if (distance(nearest) <= std::max<std::size_t>(2, typed.size() / 3)) {
    return fmt::format("did you mean '{}'?", nearest);
  }
  return "choose from " + join(right);
}

int index_of_option(std::string_view option, std::string_view value, const Names& choices) {
  const auto found = std::ranges::find(choices, lower_case(value));
  if (found == choices.end())
    wrong_option({std::string(option)},
                 fmt::format("it cannot be '{}'; {}", excerpt(value), suggest(value, choices)));
  return static_cast<int>(found - choices.begin());
}

void check_option_range(const char* option, std::optional<double> value, double lowest, double highest) {
  if (value && !(*value >= lowest && *value <= highest))
    wrong_option({option, fmt::format("{}", *value)},
                 fmt::format("it must be from {} to {}", lowest, highest));
}

std::string printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(
      result, [](unsigned char letter) { return letter < ' ' || letter == 0x7F; }, ' ');
  return result;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  return printable(text.substr(0, longest)) + (text.size() > longest ? "..." : "");
}

}  // namespace tonemill
