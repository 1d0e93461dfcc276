#include "look/look_file.h"

#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

#include "stages/keys.h"

namespace tonemill {
namespace {

const std::vector<std::pair<std::string, std::string_view>>& built_in_texts() {
  static const std::vector<std::pair<std::string, std::string_view>> texts{
#include "built_in_looks.inc"  // Written from looks/ by CMake.
  };
  return texts;
}

void flatten(const toml::node& node, Numbers& numbers) {
  if (const toml::array* array = node.as_array()) {
    for (const toml::node& item : *array) flatten(item, numbers);
  } else if (const std::optional<double> number = node.value<double>()) {
    numbers.push_back(*number);
  } else {
    fail("expected text, true, false, a number or a list of numbers");
  }
}

Setting setting_of(const toml::node& node) {
  if (node.is_boolean()) return node.as_boolean()->get();
  if (node.is_string()) return node.as_string()->get();
  Numbers numbers;
  flatten(node, numbers);
  return node.is_array() ? Setting(numbers) : Setting(numbers[0]);
}

Keys keys_of(const toml::table& table) {
  Keys keys;
  for (const auto& [name, value] : table) {
    const std::optional<double> time = parse_number(name.str());
    if (!time || !std::isfinite(*time))
      fail("a key's frame or hour is a number, not '{}'", excerpt(name.str()));
    if (value.is_table())
      fail("write a frame or an hour that has a decimal point in quotes, as in \"11.5\" = 2");
    if (!keys.emplace(*time, setting_of(value)).second) fail("there are two keys at {}", *time);
  }
  return keys;
}

class LookReader {
 public:
  LookReader(std::string name, Path folder) : name_(std::move(name)), folder_(std::move(folder)) {}

  Look read(std::string_view text) && {
    const toml::table root = parse(Origin{name_}.blame([&] { return as_utf8(text); }));
    check_version(root);
    for (const auto& [key, node] : root) read_section(key.str(), node);
    if (root.empty())
      fail("{}: the file is empty; a look starts with version = {}", name_, look_format_version);
    return std::move(look_);
  }

 private:
  [[nodiscard]] Origin at(const toml::source_region& where) const {
    return {fmt::format("{}: line {}", name_, where.begin.line)};
  }

  [[nodiscard]] toml::table parse(std::string_view text) const {
    try {
      return toml::parse(text);
    } catch (const toml::parse_error& error) {
      const std::string_view cause = error.description();
      const bool is_escape = cause.find("escape sequence") != std::string_view::npos;
      fail("{}: {}{}", at(error.source()).place, cause,
           is_escape ? "; write a Windows path in 'single quotes' or with forward slashes" : "");
    }
  }

  template <class T>
  [[nodiscard]] T value_of(const toml::node& node, std::string_view key, std::string_view expected) const {
    if (const std::optional<T> value = node.value_exact<T>()) return *value;
    fail("{}: {} must be {}", at(node.source()).place, key, expected);
  }

  void check_version(const toml::table& root) const {
    const toml::node* version = root.get("version");
    if (version == nullptr || version->value<int>() == look_format_version) return;
    fail("{}: this Tonemill reads look files of version {}, not {}", at(version->source()).place,
         look_format_version, at(version->source()).blame([&] { return to_text(setting_of(*version)); }));
  }

  void read_section(std::string_view key, const toml::node& node) {
    const std::string place = at(node.source()).place;
    if (key == "description") {
      look_.description = value_of<std::string>(node, key, "text");
    } else if (key == "stage") {
      if (!node.is_array()) fail("{}: start each stage with [[stage]], in double brackets", place);
      for (const toml::node& stage : *node.as_array()) read_stage(stage);
    } else if (key == "input" || key == "output") {
      if (!node.is_table()) fail("{}: write this as a table, [{}]", place, key);
      Arguments& args = look_.arguments_of(key);
      read_declaring(args, *node.as_table());
      for (const auto& [name, value] : *node.as_table()) read_argument(args, name.str(), value);
    } else if (key == "picture") {
      read_pictures(node);
    } else if (key != "version") {
      fail("{}: unknown key '{}'; {}", place, excerpt(key),
           suggest(key, {"version", "description", "input", "stage", "output", "picture"}));
    }
  }

  void read_pictures(const toml::node& node) {
    const auto table_of = [&](const toml::node& each) -> const toml::table& {
      if (!each.is_table()) fail("{}: write this as a table, [picture.\"NAME\"]", at(each.source()).place);
      return *each.as_table();
    };
    for (const auto& [name, own] : table_of(node)) {
      Arguments& args = look_.pictures.emplace(name.str(), picture_parameters()).first->second;
      for (const auto& [key, value] : table_of(own)) read_argument(args, key.str(), value);
    }
  }

  void read_stage(const toml::node& node) {
    const toml::table* table = node.as_table();
    const toml::node* type_node = table != nullptr ? table->get("type") : nullptr;
    if (type_node == nullptr) fail("{}: this stage has no key 'type'", at(node.source()).place);
    const auto type = value_of<std::string>(*type_node, "type", "text");
    const std::string id =
        table->contains("id") ? value_of<std::string>(*table->get("id"), "id", "text") : "";
    const Origin origin = at(type_node->source());
    Step& step = origin.blame([&]() -> Step& { return look_.add(type, origin, id); });
    read_declaring(step.args, *table);
    for (const auto& [key, value] : *table) {
      if (key == "enabled") {
        step.enabled = value_of<bool>(value, key.str(), "true or false");
      } else if (key == "input") {
        step.input = value_of<std::string>(value, key.str(), "text");
      } else if (key == "day" && std::ranges::count(step.args.parameters(), "day", &Parameter::name) == 0) {
        at(value.source()).blame([&, &day = value] { read_day(step, day); });
      } else if (key != "type" && key != "id" && !step.args.is_declaring(key.str())) {
        read_argument(step.args, key.str(), value);
      }
    }
  }

  void read_declaring(Arguments& args, const toml::table& table) const {
    for (const auto& [key, value] : table) {
      if (args.is_declaring(key.str())) read_argument(args, key.str(), value);
    }
  }

  void read_day(Step& step, const toml::node& node) const {
    const auto table_of = [](const toml::node& each) -> const toml::table& {
      if (!each.is_table()) fail("a day is written as day.KEY = {{ HOUR = VALUE, ... }}");
      return *each.as_table();
    };
    for (const auto& [name, values] : table_of(node)) {
      const Parameter& parameter = step.parameter_of_day(name.str());
      Keys& keys = step.day[parameter.name] = checked_keys(parameter, keys_of(table_of(values)));
      if (parameter.kind != Parameter::Kind::file) continue;
      for (auto& [hour, path] : keys) path = resolved_against(folder_, std::get<std::string>(path)).string();
    }
  }

  void read_argument(Arguments& args, std::string_view key, const toml::node& node) const {
    at(node.source()).blame([&] {
      std::ignore = args.parameter(key);  // A wrong key is the first thing to say.
      if (node.is_table()) return args.set_frame_keys(std::string(key), keys_of(*node.as_table()));
      args.set(key, setting_of(node));
      if (args.holds_path(key)) args.set(key, resolved_against(folder_, args.text(key)).string());
    });
  }

  std::string name_;
  Path folder_;
  Look look_;
};

std::string line_of(const std::string& key, const std::string& value,
                    const std::map<std::string, std::string>& comments) {
  return key + " = " + value + (comments.contains(key) ? "  # " + printable(comments.at(key)) : "") + "\n";
}

std::string given_keys(const Arguments& args, const Path& folder,
                       const std::map<std::string, std::string>& comments = {}) {
  std::string text;
  for (const Parameter& parameter : args.parameters()) {
    const std::string& name = parameter.name;
    if (!args.is_given(name) || !args.has(name)) continue;
    const Setting value = args.holds_path(name) ? portable_name(args.text(name), folder) : args[name];
    text += line_of(
        name, args.frame_keys().contains(name) ? keys_as_table(args.frame_keys().at(name)) : to_text(value),
        comments);
  }
  return text;
}

std::string day_of(const Step& step, double hour, const Path& folder) {
  if (step.day.empty()) return "";
  const Step now = step.as_imported(hour);
  std::string following;
  std::string text = "# The game's own values, by the hour. Make your changes above.\n";
  for (auto [name, keys] : step.day) {
    const Parameter& parameter = step.parameter_of_day(name);
    if (name != "enabled" && !step.args.is_given(name) && keys.size() > 1) {
      const auto* number = std::get_if<double>(&now.args[name]);
      following += "# " + line_of(name, to_text(number != nullptr ? shortest(*number) : now.args[name]),
                                  step.key_comments);
    }
    for (auto& [time, value] : keys) {
      if (parameter.kind == Parameter::Kind::file)
        value = portable_name(std::get<std::string>(value), folder);
    }
    text += "day." + name + " = " + keys_as_table(keys) + "\n";
  }
  return (following.empty()
              ? ""
              : "# These follow the hour. Take away a # to give one a value of your own.\n" + following) +
         text;
}

}  // namespace

Look parse_look(std::string_view text, const std::string& name, const Path& folder) {
  return LookReader(name, folder).read(text);
}

std::string look_as_text(const Look& look, const Path& folder) {
  std::string text =
      fmt::format("version = {}\ndescription = {}\n", look_format_version, to_text(look.description));
  const auto table = [&](std::string_view name, const Arguments& args) {
    const std::string keys = given_keys(args, folder);
    return keys.empty() ? "" : fmt::format("\n[{}]\n{}", name, keys);
  };
  text += table("input", look.input);
  for (const Step& step : look.steps) {
    text += "\n";
    if (!step.comment.empty()) text += "# " + printable(step.comment) + "\n";
    text += "[[stage]]\ntype = " + to_text(step.stage->type) + "\n";
    if (step.id != step.stage->type) text += "id = " + to_text(step.id) + "\n";
    if (!step.input.empty()) text += "input = " + to_text(step.input) + "\n";
    if (!step.enabled) text += "enabled = false\n";
    text += given_keys(step.args, folder, step.key_comments) + day_of(step, look.hour(), folder);
  }
  text += table("output", look.output);
  for (const auto& [name, own] : look.pictures) text += table("picture." + to_text(name), own);
  parse_look(text, "the look cannot be saved");  // As when a name in it is not UTF-8.
  return text;
}

Names built_in_look_names() {
  Names names;
  for (const auto& [name, text] : built_in_texts()) names.push_back(name);
  return names;
}

Look built_in_look(std::string_view name) {
  for (const auto& [candidate, text] : built_in_texts()) {
    if (candidate == name) return parse_look(text, "look " + candidate);
  }
  wrong_call("'{}' is neither a built-in look nor a file; {}", excerpt(name),
             suggest(name, built_in_look_names()));
}

}  // namespace tonemill
