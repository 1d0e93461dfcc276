#include "protocol/look_data.h"

#include <algorithm>

#include "colour/lut_spaces.h"
#include "formats/video/writer.h"
#include "jobs/export/bake.h"
#include "jobs/export/shader.h"
#include "look/false_colour.h"
#include "look/look_file.h"
#include "stages/catalogue.h"
#include "stages/keys.h"

namespace tonemill::page {
namespace {

Setting with_whole_path(const Parameter& parameter, const Setting& setting) {
  const auto* name = std::get_if<std::string>(&setting);
  const bool is_path =
      parameter.kind == Parameter::Kind::file && name != nullptr && !is_built_in_config(*name);
  return is_path ? absolute_path(*name).string() : setting;
}

std::vector<Key> list_of(const Parameter& parameter, const Keys& keys) {
  std::vector<Key> list;
  for (const auto& [at, value] : keys) list.push_back({at, with_whole_path(parameter, value)});
  return list;
}

Keys keys_from(const std::vector<Key>& list) {
  Keys keys;
  for (const auto& [at, value] : list) keys[at] = value;
  return keys;
}

Settings settings_of(const Arguments& args) {
  Settings settings;
  for (const Parameter& parameter : args.parameters()) {
    const std::string& name = parameter.name;
    if (args.frame_keys().contains(name)) {
      settings.keys[name] = list_of(parameter, args.frame_keys().at(name));
    } else if (args.is_given(name) && args.has(name)) {
      settings.values[name] = with_whole_path(parameter, args[name]);
    }
  }
  return settings;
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
                          (text != nullptr ? typed_text(*text) : args.as_typed(parameter.name)));
  }
  return assignments;
}

}  // namespace

void read_settings(const Settings& settings, Arguments& args) {
  for (const auto& [name, value] : settings.values) {
    if (args.is_declaring(name)) args.set(name, value);
  }
  // The page keeps a slider's value after its formula has dropped it, in case it comes back.
  const bool has_changing_keys = std::ranges::any_of(args.parameters(), &Parameter::declares);
  const auto is_read = [&](const std::string& name) {
    return !args.is_declaring(name) &&
           (!has_changing_keys || std::ranges::count(args.parameters(), name, &Parameter::name) > 0);
  };
  for (const auto& [name, value] : settings.values) {
    if (is_read(name)) args.set(name, value);
  }
  for (const auto& [name, keys] : settings.keys) {
    if (is_read(name)) args.set_frame_keys(name, keys_from(keys));
  }
}

LookData data_of(const Look& look) {
  LookData data{look.description, look.is_unchosen, settings_of(look.input), {}, settings_of(look.output)};
  for (const Step& step : look.steps) {
    data.steps.push_back({step.stage->type, step.id, step.enabled, step.input, settings_of(step.args)});
    for (const auto& [name, keys] : step.day)
      data.steps.back().day[name] = list_of(step.parameter_of_day(name), keys);
  }
  for (const auto& [name, own] : look.pictures) data.pictures[name] = settings_of(own);
  return data;
}

Look look_from(const LookData& data) {
  Look look;
  look.description = data.description;
  look.is_unchosen = data.is_unchosen;
  read_settings(data.input, look.input);
  read_settings(data.output, look.output);
  for (const StepData& each : data.steps) {
    Step& step = look.add(each.type, {}, each.id);
    step.enabled = each.enabled;
    step.input = each.input;
    Origin{step.id}.blame([&] {
      read_settings(each.settings, step.args);
      for (const auto& [name, keys] : each.day)
        step.day[name] = checked_keys(step.parameter_of_day(name), keys_from(keys));
    });
  }
  for (const auto& [name, own] : data.pictures) {
    if (!own.values.empty() || !own.keys.empty())
      read_settings(own, look.pictures.emplace(name, picture_parameters()).first->second);
  }
  return look;
}

std::vector<ParameterInfo> info_of(const Parameters& parameters) {
  constexpr std::array kinds{"number", "integer", "numbers", "points", "flag", "choice", "text", "file"};
  std::vector<ParameterInfo> list;
  for (const Parameter& each : parameters) {
    list.push_back({each.name,
                    kinds.at(static_cast<std::size_t>(each.kind)),
                    each.initial,
                    each.help,
                    each.unit,
                    each.choices,
                    each.declares != nullptr,
                    each.is_picked,
                    {each.legal.low, each.legal.high},
                    {each.slider.low, each.slider.high}});
  }
  return list;
}

Catalogue catalogue_for_page() {
  Catalogue all{.input = info_of(input_parameters()),
                .output = info_of(output_parameters()),
                .picture = info_of(picture_parameters()),
                .shapers = lut_space_names(),
                .spaces = Primaries::names()};
  append(all.spaces, transfer_names());
  for (const std::string& name : shader_language_names())
    all.languages.push_back({name, shader_extension(name)});
  for (const Stage& stage : catalogue())
    all.stages.push_back({stage.type, stage.summary, name_of(stage.role), name_of(stage.fidelity),
                          stage.source, info_of(stage.parameters)});
  for (const std::string& name : built_in_look_names())
    all.looks.push_back({name, built_in_look(name).description});
  for (const std::string_view extension : words(".png .jpg .tif .webp .avif .jxl .exr .mp4 .mov")) {
    const Path name = fmt::format("a{}", extension);
    const OutputFormat* video = video_format_of(name);
    const OutputFormat& format = video != nullptr ? *video : output_format_of(name);
    all.formats.push_back(
        {std::string(extension), video != nullptr, format.has_quality, format.tags == ColourTags::any});
  }
  for (const std::string& name : bake_target_names())
    all.targets.push_back({name, bake_target_extension(name)});
  for (const auto& [below_stops, colour] : false_colours())
    all.false_colours.push_back({below_stops, colour});
  return all;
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

}  // namespace tonemill::page
