#pragma once

// Corona's settings: lines of `Type name = value`, or the same in a render's header.

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/text.h"

namespace tonemill {

inline constexpr std::size_t max_conf_mib = 16;

/// What starts the name of a property of ours. Its line is a comment to Corona.
inline constexpr std::string_view own_property_prefix = "tonemill.";

class Conf {
 public:
  struct Property {
    std::string type;
    std::string name;
    std::string value;
    std::string place = {};  ///< For messages.
  };

  /// Whether text starts as a .conf does.
  static bool is_conf(std::string_view start);
  static Conf parse(std::string_view text, const std::string& name);
  /// From an OpenEXR header's `corona.*` attributes.
  static Conf from_attributes(const std::map<std::string, std::string>& attributes, const std::string& name);

  /// Names match in any case. A later value replaces an earlier one.
  void set(const Property& property);
  void erase(std::string_view name);
  [[nodiscard]] const Property* find(std::string_view name) const;

  [[nodiscard]] std::optional<bool> flag(std::string_view name) const;
  /// Every number of a value, a vector or an array. True and false count as 1 and 0.
  [[nodiscard]] std::optional<std::vector<double>> numbers(std::string_view name) const;
  [[nodiscard]] std::optional<double> number(std::string_view name) const;

  [[nodiscard]] std::string text() const;
  /// The text of a .conf that gave `before`, in which only the lines of changed properties are other than
  /// they were. `name_of` says which property a line's own name stands for.
  [[nodiscard]] std::string text_over(std::string_view old_text, const Conf& before,
                                      std::string (*name_of)(const std::string&)) const;
  /// The header attributes that stand for those of its properties that have one.
  [[nodiscard]] std::vector<Property> attributes() const;

  std::vector<Property> properties;
};

/// The properties that we know, with Corona's types and defaults.
const Conf& conf_defaults();

}  // namespace tonemill
