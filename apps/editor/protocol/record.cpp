#include "protocol/record.h"

namespace tonemill::page {

std::string in_camel_case(std::string_view name) {
  std::string camel;
  for (const std::string_view word : split(name, "_"))
    camel += camel.empty() ? std::string(word) : upper_case(word.substr(0, 1)).append(word.substr(1));
  return camel;
}

Json json_of_setting(const Setting& setting) {
  return std::visit(
      []<class Held>(const Held& value) -> Json {
        if constexpr (std::is_same_v<Held, std::monostate>) {
          return nullptr;
        } else {
          return value;
        }
      },
      setting);
}

Setting setting_of_json(const Json& json) {
  if (json.is_null()) return {};
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_string()) return json.get<std::string>();
  return json.is_array() ? Setting(json.get<Numbers>()) : Setting(json.get<double>());
}

std::string TypeScript::declarations() const {
  std::string text = "export type Setting = number | boolean | string | number[];\n";
  for (const auto& [name, fields] : declarations_)
    text += fmt::format("\nexport type {} = {};\n", name,
                        fields.empty() ? "Record<string, never>" : "{\n" + fields + "}");
  return text;
}

}  // namespace tonemill::page
