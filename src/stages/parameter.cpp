#include "stages/parameter.h"
#include "core/lut.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "stages/keys.h"

namespace tonemill {
namespace {

using Kind = Parameter::Kind;

constexpr std::size_t max_points = 1024;

/// A number, or a fraction such as a shutter's 1/125.
std::optional<double> parse_quantity(std::string_view text) {
  const auto parts = split(text, "/");
  const auto top = parse_number(parts[0]);
  const auto bottom = parts.size() == 2 ? parse_number(parts[1]) : 1.0;
  if (!top || !bottom || parts.size() > 2) return std::nullopt;
  return *top / *bottom;
}

std::string quoted_for_toml(const std::string& text) {
  std::string result = "\"";
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    if (letter == '"' || letter == '\\') result += '\\';
    result += code < ' ' || code == 0x7F ? fmt::format("\\u{:04X}", code) : std::string(1, letter);
  }
  return result + '"';
}

std::string choice_of(const Parameter& parameter, const std::string& text) {
  if (std::ranges::count(parameter.choices, lower_case(text)) > 0) return lower_case(text);
  fail("{} cannot be '{}'; {}", parameter.name, excerpt(text), suggest(text, parameter.choices));
}

bool allows(const Parameter& parameter, double x) {
  return x >= parameter.legal.low && x <= parameter.legal.high &&
         (parameter.kind != Kind::integer || x == std::floor(x));
}

[[noreturn]] void refuse(const Parameter& parameter, const std::string& shown) {
  const bool decimal_comma = parameter.kind == Kind::number && shown.find(',') != std::string::npos;
  fail("{} is {}, but must be {}{}", parameter.name, excerpt(shown), parameter.describe_values(),
       decimal_comma ? ", written with a decimal point" : "");
}

}  // namespace

Setting Parameter::checked(const Setting& setting) const {
  const auto is_legal = [&](double x) { return allows(*this, x); };
  const auto* one = std::get_if<double>(&setting);
  const auto* many = std::get_if<Numbers>(&setting);
  const bool are_legal = many != nullptr && std::ranges::all_of(*many, is_legal);
  const auto* text = std::get_if<std::string>(&setting);
  if (setting.index() == 0 && initial.index() == 0) return setting;
  switch (kind) {
  case Kind::number:
  case Kind::integer:
    if (one != nullptr && is_legal(*one)) return setting;
    if (text != nullptr) return parsed(*text);
    break;
  case Kind::numbers: {
    const std::size_t count = std::get<Numbers>(initial).size();
    if (one != nullptr && count == 3 && is_legal(*one)) return Numbers(3, *one);
    if (are_legal && many->size() == count) return setting;
    break;
  }
  case Kind::points:
    if (are_legal && many->size() % 2 == 0 && many->size() <= 2 * max_points) return setting;
    break;
  case Kind::flag:
    if (std::holds_alternative<bool>(setting)) return setting;
    break;
  case Kind::choice:
    if (text != nullptr) return choice_of(*this, *text);
    break;
  case Kind::text:
  case Kind::file:
    if (text != nullptr && !text->empty()) return setting;
    break;
  }
  refuse(*this, to_text(setting));
}

Setting Parameter::parsed(std::string_view text) const {
  const std::string word = lower_case(text);
  if (word == "unset") return checked({});
  if (kind >= Kind::choice) return checked(std::string(text));
  if (kind == Kind::flag) {
    if (word == "true" || word == "on" || word == "yes" || word == "1") return true;
    if (word == "false" || word == "off" || word == "no" || word == "0") return false;
    refuse(*this, fmt::format("'{}'", text));
  }
  Numbers list;
  for (const std::string_view item : kind >= Kind::numbers ? words(text, ",[] ") : std::vector{trim(text)}) {
    const std::optional<double> value = parse_quantity(item);
    if (!value) refuse(*this, fmt::format("'{}'", text));
    list.push_back(*value);
  }
  return list.size() == 1 ? checked(list[0]) : checked(list);
}

std::string Parameter::describe_values() const {
  const std::string range = fmt::format("from {} to {}", legal.low, legal.high);
  switch (kind) {
  case Kind::number: return "a number " + range;
  case Kind::integer: return "a whole number " + range;
  case Kind::numbers: return fmt::format("{} numbers {}", std::get<Numbers>(initial).size(), range);
  case Kind::points: return "pairs of x and y " + range;
  case Kind::flag: return "true or false";
  case Kind::choice: return "one of " + join(choices);
  case Kind::text: return "text";
  case Kind::file: break;
  }
  return "a file's name";
}

Parameter number(const char* name, std::optional<double> initial, Range legal, Range slider, const char* unit,
                 const char* help) {
  return {name,    Kind::number, initial ? Setting(*initial) : Setting(), help, legal, slider, unit, {},
          nullptr, true};
}

Parameter structural(Parameter parameter) {
  parameter.is_live = false;
  return parameter;
}

Parameter factor(Parameter parameter) {
  parameter.is_factor = true;
  return parameter;
}

Parameter integer(const char* name, std::optional<int> initial, Range legal, const char* help) {
  Parameter parameter = structural(number(name, initial, legal, legal, "", help));
  parameter.kind = Kind::integer;
  return parameter;
}

Parameter numbers(const char* name, const Numbers& initial, Range legal, Range slider, const char* help) {
  return {name, Kind::numbers, initial, help, legal, slider, "", {}, nullptr, true};
}

Parameter points(const char* name, const char* help, decltype(Parameter::curve) curve) {
  return {name, Kind::points, Numbers(), help, {-100, 100}, {0, 1}, "", {}, curve};
}

Parameter flag(const char* name, bool initial, const char* help) { return {name, Kind::flag, initial, help}; }

Parameter choice(const char* name, const char* initial, const Names& choices, const char* help) {
  return {.name = name,
          .kind = Kind::choice,
          .initial = initial != nullptr ? Setting(std::string(initial)) : Setting(),
          .help = help,
          .choices = choices};
}

Parameter text(const char* name, const char* help, decltype(Parameter::declares) declares) {
  return {.name = name, .kind = Kind::text, .help = help, .declares = declares};
}

Parameter file(const char* name, const char* help) { return {name, Kind::file, {}, help}; }

Names key_names(const Names& names, const std::string& otherwise) {
  Names keys;
  for (std::string key : names) {
    std::ranges::replace_if(
        key, [](unsigned char letter) { return letter >= 128 || std::isalnum(letter) == 0; }, '_');
    if (key.find_first_not_of('_') == std::string::npos) key = otherwise;
    while (std::ranges::count(keys, key) > 0) key += std::to_string(keys.size() + 1);
    keys.push_back(key);
  }
  return keys;
}

std::string to_text(const Setting& setting) {
  if (const auto* on = std::get_if<bool>(&setting)) return *on ? "true" : "false";
  if (const auto* one = std::get_if<double>(&setting)) return fmt::format("{}", *one);
  if (const auto* text = std::get_if<std::string>(&setting)) return quoted_for_toml(*text);
  const auto* many = std::get_if<Numbers>(&setting);
  if (many == nullptr) return "unset";
  Names items;
  for (const double item : *many) items.push_back(to_text(item));
  return "[" + join(items) + "]";
}

const Parameter& Arguments::parameter(std::string_view name) const {
  if (const auto found = std::ranges::find(parameters(), name, &Parameter::name); found != parameters().end())
    return *found;
  Names names;
  for (const Parameter& each : parameters()) names.push_back(each.name);
  fail("unknown key '{}'; {}", excerpt(name), suggest(name, names));
}

bool Arguments::is_declaring(std::string_view name) const {
  const auto found = std::ranges::find(*own_, name, &Parameter::name);
  return found != own_->end() && found->declares != nullptr;
}

Arguments& Arguments::set(std::string_view name, const Setting& setting) {
  const std::string key(name);  // `name` may lie among the parameters that are about to be replaced.
  const Setting value = parameter(key).checked(setting);
  if (is_declaring(key)) {
    const auto* text = std::get_if<std::string>(&value);
    declare(text != nullptr ? Origin{key}.blame([&] { return parameter(key).declares(*text); })
                            : Parameters());
  }
  given_.insert_or_assign(key, value);
  frame_keys_.erase(key);
  return *this;
}

void Arguments::set_from_text(std::string_view name, std::string_view text) {
  const Parameter& own = parameter(name);
  if (own.kind < Kind::choice && text.find(':') != std::string_view::npos)
    return set_frame_keys(own.name, parse_keys(own, text));
  set(name, own.parsed(text));
}

void Arguments::take_given(const Arguments& other) {
  for (const Parameter& each : other.parameters()) {  // Text comes before the keys that it declares.
    if (!other.is_given(each.name) || std::ranges::count(parameters(), each.name, &Parameter::name) == 0)
      continue;
    set(each.name, other[each.name]);
    if (other.frame_keys_.contains(each.name)) set_frame_keys(each.name, other.frame_keys_.at(each.name));
  }
}

void Arguments::set_frame_keys(const std::string& name, const Keys& keys) {
  if (!parameter(name).can_be_keyed())
    fail("{} cannot be keyed, since it is {}", name, parameter(name).describe_values());
  const Keys checked = checked_keys(parameter(name), keys);
  given_.insert_or_assign(name, checked.begin()->second);
  frame_keys_.insert_or_assign(name, checked);
}

void Arguments::take_frame(double frame) {
  for (const auto& [name, keys] : std::exchange(frame_keys_, {}))
    given_[name] = value_at(keys, frame, parameter(name));
}

std::string Arguments::as_typed(const std::string& name) const {
  return frame_keys_.contains(name) ? keys_as_typed(frame_keys_.at(name)) : to_text((*this)[name]);
}

void Arguments::declare(const Parameters& more) {
  Parameters all = *own_;
  all.insert(all.end(), more.begin(), more.end());
  const auto is_gone = [&](const auto& entry) {
    return std::ranges::count(all, entry.first, &Parameter::name) == 0;
  };
  std::erase_if(given_, is_gone);
  std::erase_if(frame_keys_, is_gone);
  with_declared_ = std::make_shared<Parameters>(std::move(all));
}

const Setting& Arguments::operator[](std::string_view name) const {
  const auto found = given_.find(name);
  return found != given_.end() ? found->second : parameter(name).initial;
}

bool Arguments::holds_path(std::string_view name) const {
  return parameter(name).kind == Kind::file && has(name) && !is_built_in_config(text(name));
}

std::string Arguments::describe() const {
  std::string text;
  for (const Parameter& parameter : parameters()) {
    if (has(parameter.name)) text += fmt::format(" {}={}", parameter.name, as_typed(parameter.name));
  }
  return text;
}

const Setting& Arguments::needed(std::string_view name) const {
  if (!has(name)) fail("the key '{}' is needed: {}", name, parameter(name).describe_values());
  return (*this)[name];
}

}  // namespace tonemill
