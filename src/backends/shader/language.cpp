#include "backends/shader/language.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/text.h"

namespace tonemill::shader {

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

}  // namespace tonemill::shader
