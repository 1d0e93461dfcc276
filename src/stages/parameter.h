#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/text.h"
#include "graph/value.h"

namespace tonemill {

using Numbers = std::vector<double>;

/// A parameter's value. The first alternative means that it is not set.
using Setting = std::variant<std::monostate, bool, double, std::string, Numbers>;

/// A setting that changes, by frame or by the hour.
using Keys = std::map<double, Setting>;

struct Range {
  double low = 0;
  double high = 0;
};

/// One declaration drives validation, help and the reference page.
struct Parameter {
  enum class Kind { number, integer, numbers, points, flag, choice, text, file };

  std::string name;
  Kind kind = Kind::number;
  Setting initial = {};
  std::string help = {};
  Range legal = {};
  Range slider = {};
  std::string unit = {};
  Names choices = {};
  /// For points: the curve that the stage draws through them.
  Value (*curve)(const std::string& name, const Numbers& points, const Value& x) = nullptr;

  /// A live one becomes a uniform, and changes without a new plan. Any other is structural.
  bool is_live = false;
  /// For text that brings parameters of its own, as a formula brings its sliders.
  std::vector<Parameter> (*declares)(const std::string& text) = nullptr;
  bool is_picked = false;  ///< A colour of the picture that the stage gets.
  bool is_factor = false;  ///< It multiplies the light, so between keys it moves evenly in stops.

  [[nodiscard]] bool can_be_keyed() const { return kind == Kind::number || kind == Kind::numbers; }

  /// `setting` in this parameter's own form, or an error that says what is wrong with it.
  [[nodiscard]] Setting checked(const Setting& setting) const;
  /// The same for a value as it is typed on a command line.
  [[nodiscard]] Setting parsed(std::string_view text) const;
  /// What it accepts, in a few words.
  [[nodiscard]] std::string describe_values() const;
};

using Parameters = std::vector<Parameter>;

inline constexpr std::nullopt_t unset = std::nullopt;

Parameter number(const char* name, std::optional<double> initial, Range legal, Range slider, const char* unit,
                 const char* help);
/// Numbers are live unless they are declared with this.
Parameter structural(Parameter parameter);
Parameter factor(Parameter parameter);
Parameter integer(const char* name, std::optional<int> initial, Range legal, const char* help);
/// As many numbers as `initial` has. Where that is three, one number stands for all.
Parameter numbers(const char* name, const Numbers& initial, Range legal, Range slider, const char* help);
/// Any number of x, y pairs.
Parameter points(const char* name, const char* help, decltype(Parameter::curve) curve);
Parameter flag(const char* name, bool initial, const char* help);
/// `initial` may be null, for none.
Parameter choice(const char* name, const char* initial, const Names& choices, const char* help);
Parameter text(const char* name, const char* help, decltype(Parameter::declares) declares = nullptr);
Parameter file(const char* name, const char* help);

/// For things that a user has named: a word for each that a look file can spell as a key, and that no other
/// has. One with no such letters gets `otherwise`.
Names key_names(const Names& names, const std::string& otherwise);

/// As a look file spells it.
std::string to_text(const Setting& setting);

/// The values given for a list of parameters, over their defaults.
class Arguments {
 public:
  explicit Arguments(const Parameters& parameters) : own_(&parameters) {}

  /// With those that its text declares.
  [[nodiscard]] const Parameters& parameters() const { return with_declared_ ? *with_declared_ : *own_; }
  /// Such a key must be set before those that it declares.
  [[nodiscard]] bool is_declaring(std::string_view name) const;
  /// An unknown name is an error that suggests the nearest.
  [[nodiscard]] const Parameter& parameter(std::string_view name) const;

  Arguments& set(std::string_view name, const Setting& setting);
  /// As it is typed: a value, or keys by frame.
  void set_from_text(std::string_view name, std::string_view text);
  /// Whatever `other` has been given under a name that this has too.
  void take_given(const Arguments& other);
  /// Back to its default.
  void unset(const std::string& name) {
    given_.erase(name);
    frame_keys_.erase(name);
  }
  bool operator==(const Arguments& other) const {
    return own_ == other.own_ && given_ == other.given_ && frame_keys_ == other.frame_keys_;
  }

  /// Until a frame is taken, it has its first key's value.
  void set_frame_keys(const std::string& name, const Keys& keys);
  [[nodiscard]] const std::map<std::string, Keys>& frame_keys() const { return frame_keys_; }
  /// Whatever is keyed gets that frame's value for good.
  void take_frame(double frame);

  [[nodiscard]] const Setting& operator[](std::string_view name) const;
  [[nodiscard]] bool has(std::string_view name) const { return (*this)[name].index() != 0; }
  [[nodiscard]] bool is_given(std::string_view name) const { return given_.contains(name); }

  /// Whether a key is set, and to the path of a file.
  [[nodiscard]] bool holds_path(std::string_view name) const;

  /// As `set_from_text` takes it, with any text in quotes.
  [[nodiscard]] std::string as_typed(const std::string& name) const;
  /// ` key=value` for each that is set.
  [[nodiscard]] std::string describe() const;

  // An error if the parameter is not set.
  [[nodiscard]] double number(std::string_view name) const { return std::get<double>(needed(name)); }
  [[nodiscard]] int integer(std::string_view name) const { return static_cast<int>(number(name)); }
  [[nodiscard]] bool flag(std::string_view name) const { return std::get<bool>(needed(name)); }
  [[nodiscard]] const Numbers& numbers(std::string_view name) const {
    return std::get<Numbers>(needed(name));
  }
  [[nodiscard]] const std::string& text(std::string_view name) const {
    return std::get<std::string>(needed(name));
  }

  [[nodiscard]] std::string text_or(std::string_view name, const std::string& other) const {
    return has(name) ? text(name) : other;
  }

 private:
  [[nodiscard]] const Setting& needed(std::string_view name) const;
  void declare(const Parameters& more);

  const Parameters* own_;
  std::shared_ptr<const Parameters> with_declared_;
  std::map<std::string, Setting, std::less<>> given_;
  std::map<std::string, Keys> frame_keys_;
};

}  // namespace tonemill
