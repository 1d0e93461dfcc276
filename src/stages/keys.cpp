#include "stages/keys.h"

#include <cmath>

#include "core/fail.h"

namespace tonemill {

Setting value_at(const Keys& keys, double time, const Parameter& parameter) {
  const auto next = keys.upper_bound(time);
  if (next == keys.begin()) return next->second;
  const auto& [start, from] = *std::prev(next);
  if (next == keys.end() || !parameter.can_be_keyed() || time == start || next->first - start < jump_width)
    return from;
  const double share = (time - start) / (next->first - start);
  const auto between = [&](double a, double b) {
    return parameter.is_factor && a > 0 && b > 0 ? a * std::pow(b / a, share) : std::lerp(a, b, share);
  };
  if (const auto* one = std::get_if<double>(&from)) return between(*one, std::get<double>(next->second));
  Numbers numbers = std::get<Numbers>(from);
  std::ranges::transform(numbers, std::get<Numbers>(next->second), numbers.begin(), between);
  return numbers;
}

Keys checked_keys(const Parameter& parameter, Keys keys) {
  if (keys.empty()) fail("{} has no keys", parameter.name);
  for (auto& [time, value] : keys) {
    value = parameter.checked(value);
    if (value.index() == 0) fail("{} has no value at {}", parameter.name, time);
  }
  return keys;
}

Keys parse_keys(const Parameter& parameter, std::string_view text) {
  const std::vector<std::string_view> pieces = split(text, ":");
  Keys keys;
  std::string_view time = pieces[0];
  for (std::size_t i = 1; i < pieces.size(); ++i) {
    // Each piece but the last ends on the next key's time.
    const std::size_t end = i + 1 < pieces.size() ? pieces[i].find_last_of(", ") : pieces[i].size();
    const std::optional<double> number = parse_number(time);
    if (!number || !std::isfinite(*number) || end == std::string_view::npos)
      fail("keys are written as FRAME:VALUE,FRAME:VALUE, not '{}'", excerpt(text));
    std::string_view value = trim(pieces[i].substr(0, end));
    if (value.ends_with(',')) value.remove_suffix(1);
    if (!keys.emplace(*number, parameter.parsed(value)).second)
      fail("{} has two keys at {}", parameter.name, *number);
    time = pieces[i].substr(std::min(end + 1, pieces[i].size()));
  }
  return keys;
}

std::string keys_as_typed(const Keys& keys) {
  Names items;
  for (const auto& [time, value] : keys) items.push_back(fmt::format("{}:{}", time, to_text(value)));
  return join(items, ",");
}

std::string keys_as_table(const Keys& keys) {
  Names items;
  for (const auto& [time, value] : keys) {
    const std::string name = to_text(time);
    const bool is_bare = name.find_first_of(".+") == std::string::npos;
    items.push_back((is_bare ? name : to_text(name)) + " = " + to_text(value));
  }
  return "{ " + join(items) + " }";
}

}  // namespace tonemill
