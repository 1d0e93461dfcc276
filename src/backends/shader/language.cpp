#include "backends/shader/language.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>
#include <regex>

#include "core/text.h"

namespace tonemill::shader {

std::string Language::texel(std::string_view name, std::string_view x, std::string_view y) const {
  return fmt::format(fmt::runtime(fetch), name, x, y);
}

bool Functions::has(const std::string& name) const { return std::ranges::count(names_, name) > 0; }

std::string Functions::define(std::string_view type, const std::string& name,
                              const std::vector<Variable>& parameters, const std::vector<Variable>& locals,
                              const std::string& result) {
  if (has(name)) return name;
  std::string body;
  for (const Variable& local : locals) body += declare(local);
  text += text_of(type, name, parameters, body, result) + "\n";
  return names_.emplace_back(name);
}

std::string Functions::text_of(std::string_view type, const std::string& name,
                               const std::vector<Variable>& parameters, const std::string& body,
                               const std::string& result) const {
  Names list;
  for (const Variable& parameter : parameters)
    list.push_back(fmt::format(fmt::runtime(language.parameter), parameter.type, parameter.name));
  const std::string head = fmt::format(fmt::runtime(language.function), type, name, join(list));
  return body.empty() ? fmt::format("{} {{ return {}; }}\n", head, result)
                      : fmt::format("{} {{\n{}  return {};\n}}\n", head, body, result);
}

std::string Functions::declare(const Variable& variable) const {
  return "  " +
         fmt::format(fmt::runtime(language.declaration), variable.type, variable.name, variable.value) + "\n";
}

std::string Functions::choose(const std::string& condition, const std::string& if_true,
                              const std::string& if_false) const {
  return fmt::format(fmt::runtime(language.choice), condition, if_true, if_false);
}

std::string literal(double number) {
  // A constant that is not finite stands only in a branch that is not taken.
  constexpr double largest = 3e38;
  const double usable =
      std::abs(number) >= std::numeric_limits<float>::min() ? std::clamp(number, -largest, largest) : 0;
  const std::string text = fmt::format("{}", static_cast<float>(usable));
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string tamed(std::string_view text, std::string_view allowed, char stand_in) {
  std::string result;
  for (const unsigned char letter : text) {
    const bool is_safe = letter < 0x80 && (std::isalnum(letter) != 0 ||
                                           allowed.find(static_cast<char>(letter)) != std::string_view::npos);
    if (is_safe || !result.ends_with(stand_in)) result += is_safe ? static_cast<char>(letter) : stand_in;
  }
  return result;
}

std::string as_prose(std::string_view text) {
  return tamed(std::regex_replace(std::string(text), std::regex("cd/m²"), "nits"), " .,:;()[]=+-_/%'", ' ');
}

std::string comment(std::string_view text, std::string_view mark) {
  return fmt::format("{} {}\n", mark, as_prose(text));
}

std::string identifier_for(std::string_view parameter, const std::vector<std::string>& taken) {
  std::string name = tamed(parameter, "", '_');
  if (name.ends_with('_')) name.pop_back();
  if (name.empty() || std::isalpha(name[0]) == 0 || name.find('_') == std::string::npos ||
      name.starts_with("gl_"))
    name = fmt::format("tm{}", taken.size());
  while (std::ranges::count(taken, name) > 0) name += '2';
  return name;
}

}  // namespace tonemill::shader
