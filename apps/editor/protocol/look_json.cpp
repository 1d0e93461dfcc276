#include "protocol/look_json.h"

#include <algorithm>

#include "core/paths.h"
#include "stages/catalogue.h"
#include "stages/keys.h"

namespace tonemill {
namespace {

using nlohmann::json;

json setting_json(const Setting& setting) {
  return std::visit(
      [](const auto& value) -> json {
        if constexpr (std::is_same_v<decltype(value), const std::monostate&>) {
          return nullptr;
        } else {
          return value;
        }
      },
      setting);
}

Setting setting_from_json(const json& value) {
  if (value.is_null()) return {};
  if (value.is_boolean()) return value.get<bool>();
  if (value.is_string()) return value.get<std::string>();
  return value.is_array() ? Setting(value.get<Numbers>()) : Setting(value.get<double>());
}

json parameters_json(const Parameters& parameters) {
  constexpr std::array kinds{"number", "integer", "numbers", "points", "flag", "choice", "text", "file"};
  json list = json::array();
  for (const Parameter& each : parameters) {
    list.push_back({{"name", each.name},
                    {"kind", kinds.at(static_cast<std::size_t>(each.kind))},
                    {"initial", setting_json(each.initial)},
                    {"help", each.help},
                    {"unit", each.unit},
                    {"choices", each.choices},
                    {"declares", each.declares != nullptr},
                    {"isPicked", each.is_picked},
                    {"legal", {each.legal.low, each.legal.high}},
                    {"slider", {each.slider.low, each.slider.high}}});
  }
  return list;
}

json keys_json(const Keys& keys) {
  json list = json::array();
  for (const auto& [time, value] : keys) list.push_back({{"at", time}, {"value", setting_json(value)}});
  return list;
}

Keys keys_from_json(const json& list) {
  Keys keys;
  for (const json& key : list) keys[key.at("at")] = setting_from_json(key.at("value"));
  return keys;
}

json values_json(const Arguments& args) {
  json values = json::object();
  for (const Parameter& parameter : args.parameters()) {
    if (!args.is_given(parameter.name) || !args.has(parameter.name)) continue;

    values[parameter.name] = args.holds_path(parameter.name)
                                 ? json(absolute_path(args.text(parameter.name)).string())
                                 : setting_json(args[parameter.name]);
  }
  return values;
}

void read_values(const json& values, Arguments& args) {
  for (const auto& each : values.items()) {
    if (args.is_declaring(each.key())) args.set(each.key(), setting_from_json(each.value()));
  }
  // The page keeps a slider's value after its formula has dropped it, in case it comes back.
  const bool has_changing_keys = std::ranges::any_of(args.parameters(), &Parameter::declares);
  for (const auto& each : values.items()) {
    if (!has_changing_keys || std::ranges::count(args.parameters(), each.key(), &Parameter::name) > 0)
      args.set(each.key(), setting_from_json(each.value()));
  }
}

std::string typed_text(const std::string& text) {
  const char quote =
      text.find('\'') == std::string::npos ? '\'' : '"';  // Windows's shells mangle inner double quotes.
  const bool is_plain = text.find_first_of("=\"'") == std::string::npos && trim(text) == text;
  return is_plain ? text : quote + text + quote;
}

Names assignments_of(const Arguments& args) {
  Names assignments;
  for (const Parameter& parameter : args.parameters()) {
    if (!args.is_given(parameter.name)) continue;
    const auto* text = std::get_if<std::string>(&args[parameter.name]);
    assignments.push_back(parameter.name + "=" +
                          (text != nullptr ? typed_text(*text) : to_text(args[parameter.name])));
  }
  return assignments;
}

}  // namespace

json catalogue_json() {
  json stages = json::array();
  for (const Stage& stage : catalogue()) {
    stages.push_back({{"type", stage.type},
                      {"summary", stage.summary},
                      {"fidelity", name_of(stage.fidelity)},
                      {"source", stage.source},
                      {"parameters", parameters_json(stage.parameters)}});
  }
  return {{"stages", stages},
          {"input", parameters_json(input_parameters())},
          {"output", parameters_json(output_parameters())}};
}

json look_json(const Look& look) {
  json steps = json::array();
  for (const Step& step : look.steps) {
    steps.push_back({{"type", step.stage->type},
                     {"id", step.id},
                     {"enabled", step.enabled},
                     {"input", step.input},
                     {"values", values_json(step.args)},
                     {"day", json::object()}});
    for (const auto& [name, keys] : step.day) steps.back()["day"][name] = keys_json(keys);
  }
  return {{"description", look.description},
          {"isUnchosen", look.is_unchosen},
          {"input", values_json(look.input)},
          {"steps", steps},
          {"output", values_json(look.output)}};
}

Look look_from_json(const json& json) {
  Look look;
  look.description = json.at("description");
  look.is_unchosen = json.value("isUnchosen", false);
  read_values(json.at("input"), look.input);
  read_values(json.at("output"), look.output);
  for (const nlohmann::json& each : json.at("steps")) {
    Step& step = look.add(each.at("type").get<std::string>(), {}, each.at("id"));
    step.enabled = each.at("enabled");
    step.input = each.at("input");
    Origin{step.id}.blame([&] { read_values(each.at("values"), step.args); });
    const nlohmann::json day = each.value("day", nlohmann::json::object());
    for (const auto& keys : day.items())
      step.day[keys.key()] = checked_keys(step.parameter_of_day(keys.key()), keys_from_json(keys.value()));
  }
  return look;
}

json with_stage_added(const json& request) {
  Look look = look_from_json(request.at("look"));
  Step& step = look.add_from_text(request.at("type").get<std::string>(), {}, Placing::by_role);
  read_values(request.at("values"), step.args);
  return {{"look", look_json(look)}, {"id", step.id}};
}

json parameters_with_declared(const json& request) {
  Arguments args(stage_of_type(request.at("type").get<std::string>()).parameters);
  read_values(request.at("values"), args);
  return parameters_json(args.parameters());
}

Names look_as_options(const Look& look) {
  Names options;
  if (look.steps.empty()) options = {"--look", "as-is", "--set", "input.encoding=linear"};
  for (const Step& step : look.steps) {
    Names words = assignments_of(step.args);
    if (!step.enabled) words.emplace_back("enabled=false");
    if (!step.input.empty()) words.push_back("input=" + typed_text(step.input));
    if (step.id != step.stage->type) words.push_back("id=" + typed_text(step.id));
    words.insert(words.begin(), step.stage->type);
    options.insert(options.end(), {"--stage", join(words, " ")});
  }
  for (const std::string& each : assignments_of(look.input))
    options.insert(options.end(), {"--set", "input." + each});
  for (const std::string& each : assignments_of(look.output))
    options.insert(options.end(), {"--set", "output." + each});
  return options;
}

}  // namespace tonemill
