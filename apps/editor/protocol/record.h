#pragma once

// The structs that go between the page and the program, as JSON. Their TypeScript is written from them too.

#include <nlohmann/json.hpp>

#include "core/fail.h"
#include "stages/parameter.h"

#define TONEMILL_VISIT_FIELD(name) visit(#name, self.name);

/// Names a struct's fields. One that a message leaves out keeps its default.
#define TONEMILL_RECORD(Type, ...)                                               \
  static constexpr const char* record_name = #Type;                              \
  template <class Self, class Visit>                                             \
  static void each_field(Self& self, const Visit& visit) {                       \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(TONEMILL_VISIT_FIELD, __VA_ARGS__)) \
  }

namespace tonemill::page {

using Json = nlohmann::json;

template <class Thing>
concept Record = requires {
  Thing::record_name;
};
template <class Thing>
concept Optional = std::is_same_v<Thing, std::optional<typename Thing::value_type>>;
template <class Thing>
concept List = std::is_same_v<Thing, std::vector<typename Thing::value_type>>;
template <class Thing>
concept Table = std::is_same_v<Thing, std::map<std::string, typename Thing::mapped_type>>;

/// A message with no fields.
struct Nothing {
  static constexpr const char* record_name = "Nothing";
  template <class Self, class Visit>
  static void each_field(Self& /*self*/, const Visit& /*visit*/) {}
};

/// A field's name as the page spells it.
std::string in_camel_case(std::string_view name);

Json json_of_setting(const Setting& setting);
Setting setting_of_json(const Json& json);

template <class Thing>
Json encoded(const Thing& thing) {
  if constexpr (Record<Thing>) {
    Json object = Json::object();
    Thing::each_field(
        thing, [&](const char* name, const auto& field) { object[in_camel_case(name)] = encoded(field); });
    return object;
  } else if constexpr (std::is_same_v<Thing, Setting>) {
    return json_of_setting(thing);
  } else if constexpr (Optional<Thing>) {
    return thing ? encoded(*thing) : Json();
  } else if constexpr (List<Thing>) {
    Json list = Json::array();
    for (const auto& item : thing) list.push_back(encoded(item));
    return list;
  } else if constexpr (Table<Thing>) {
    Json object = Json::object();
    for (const auto& [key, item] : thing) object[key] = encoded(item);
    return object;
  } else {
    return thing;
  }
}

template <class Thing>
void decode(const Json& json, Thing& thing) {
  if constexpr (Record<Thing>) {
    Thing::each_field(thing, [&](const char* name, auto& field) {
      if (const auto found = json.find(in_camel_case(name)); found != json.end()) decode(*found, field);
    });
  } else if constexpr (std::is_same_v<Thing, Setting>) {
    thing = setting_of_json(json);
  } else if constexpr (Optional<Thing>) {
    if (!json.is_null()) decode(json, thing.emplace());
  } else if constexpr (List<Thing>) {
    for (const Json& item : json.get_ref<const Json::array_t&>()) decode(item, thing.emplace_back());
  } else if constexpr (Table<Thing>) {
    for (const auto& [key, item] : json.get_ref<const Json::object_t&>()) decode(item, thing[key]);
  } else {
    json.get_to(thing);
  }
}

template <class Thing>
Thing decoded(const Json& json) {
  Thing thing{};
  decode(json, thing);
  return thing;
}

/// Gathers the declarations of the types that it is asked about.
class TypeScript {
 public:
  template <class Thing>
  std::string type_of() {
    if constexpr (Record<Thing>) {
      if (declarations_.try_emplace(Thing::record_name).second) declare<Thing>();
      return Thing::record_name;
    } else if constexpr (std::is_same_v<Thing, Setting>) {
      return "Setting";
    } else if constexpr (std::is_same_v<Thing, std::string>) {
      return "string";
    } else if constexpr (std::is_arithmetic_v<Thing>) {
      return std::is_same_v<Thing, bool> ? "boolean" : "number";
    } else if constexpr (Optional<Thing>) {
      return type_of<typename Thing::value_type>() + " | null";
    } else if constexpr (List<Thing>) {
      return type_of<typename Thing::value_type>() + "[]";
    } else if constexpr (Table<Thing>) {
      return "Record<string, " + type_of<typename Thing::mapped_type>() + ">";
    } else {
      return "[" + join(Names(std::tuple_size_v<Thing>, type_of<typename Thing::value_type>())) + "]";
    }
  }

  [[nodiscard]] std::string declarations() const;

 private:
  template <class Thing>
  void declare() {
    std::string fields;
    const Thing thing{};
    Thing::each_field(thing, [&]<class Field>(const char* name, const Field&) {
      fields += fmt::format("  {}: {};\n", in_camel_case(name), type_of<Field>());
    });
    declarations_[Thing::record_name] = fields;
  }

  std::map<std::string, std::string> declarations_;
};

}  // namespace tonemill::page
