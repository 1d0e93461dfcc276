#include "products/corona/light_settings.h"

#include <fmt/ranges.h>

#include "core/fail.h"

namespace tonemill {
namespace {

constexpr const char* names_property = "tonemill.lights";
constexpr const char* element_property = "tonemill.element";
constexpr const char* intensities_property = "colorMap.lightmixIntensities";
constexpr const char* colours_property = "colorMap.lightmixColors";
constexpr const char* switches_property = "colorMap.lightmixEnabledLayers";

bool are_named(const std::vector<Light>& lights) {
  return !lights.empty() && lights[0].name != name_of_place(0);
}

Numbers as_floats(Numbers numbers) {
  std::ranges::transform(numbers, numbers.begin(), shortest);
  return numbers;
}

void set_list(Conf& conf, const char* type, const char* name, const Numbers& numbers,
              std::size_t group_size) {
  if (as_floats(conf.numbers(name).value_or(Numbers())) == as_floats(numbers)) return;
  Names groups;
  for (auto first = numbers.begin(); first != numbers.end(); first += static_cast<std::ptrdiff_t>(group_size))
    groups.push_back(
        fmt::format("{}", fmt::join(first, first + static_cast<std::ptrdiff_t>(group_size), " ")));
  conf.set({type, name, join(groups), "the look"});
}

void write_lights(const std::vector<Light>& lights, Conf& conf) {
  Numbers intensities, colours, switches;
  for (const Light& light : lights) {
    intensities.push_back(light.intensity);
    colours.insert(colours.end(), light.colour.begin(), light.colour.end());
    switches.push_back(light.is_on ? 1 : 0);
  }
  set_list(conf, "FloatArray", intensities_property, intensities, 1);
  set_list(conf, "Vec3Array", colours_property, colours, 3);
  set_list(conf, "BoolArray", switches_property, switches, 1);
}

Names names_of(const std::vector<Light>& lights) {
  Names names(lights.size());
  std::ranges::transform(lights, names.begin(), &Light::name);
  return names;
}

std::optional<double> denoise_blend_of(const Conf& conf) {
  const std::optional<bool> blends = conf.flag("denoise.blendEnabled");
  if (!blends) return std::nullopt;
  return *blends ? shortest(conf.number("denoise.blendAmount")
                                .value_or(*conf_defaults().number("denoise.blendAmount")))
                 : 0;
}

}  // namespace

void name_lights(Conf& conf, const Names& names) {
  if (!names.empty()) conf.set({"String", names_property, join(names, " | ")});
}

bool names_its_lights(const Conf& conf) { return conf.find(names_property) != nullptr; }

std::vector<Light> lights_of(const Conf& conf) {
  const Numbers intensities = conf.numbers(intensities_property).value_or(Numbers());
  const Numbers colours = conf.numbers(colours_property).value_or(Numbers());
  const Numbers switches = conf.numbers(switches_property).value_or(Numbers());
  const std::vector<std::string_view> names =
      words(names_its_lights(conf) ? std::string_view(conf.find(names_property)->value) : "", "|");
  std::size_t count = names.size();
  for (const std::size_t size : {colours.size() / 3, switches.size(), intensities.size()}) {
    if (size > 0 && size != names.size()) count = size;
  }
  const auto item = [](const Numbers& list, std::size_t index) {
    return index < list.size() ? shortest(list[index]) : 1;
  };
  std::vector<Light> lights;
  for (std::size_t i = 0; i < count; ++i) {
    lights.push_back({count == names.size() ? std::string(names[i]) : name_of_place(i),
                      item(intensities, i),
                      {item(colours, 3 * i), item(colours, 3 * i + 1), item(colours, 3 * i + 2)},
                      item(switches, i) != 0});
  }
  return lights;
}

void drop_lights(Conf& conf) {
  for (const char* name : {names_property, intensities_property, colours_property, switches_property})
    conf.erase(name);
}

Names put_lights(const std::vector<Light>& lights, Conf& conf) {
  std::vector<Light> own = lights_of(conf);
  if (lights.empty() || lights == own) return {};
  if (!are_named(lights) || !are_named(own)) {
    write_lights(lights, conf);
    if (are_named(lights)) name_lights(conf, names_of(lights));
    return {};
  }
  std::vector<Light> unused = lights;
  Names unset;
  for (Light& light : own) {
    const auto match = std::ranges::find(unused, light.name, &Light::name);
    if (match == unused.end()) {
      unset.push_back(light.name);
    } else {
      light = *match;
      unused.erase(match);
    }
  }
  write_lights(own, conf);
  Names remarks;
  if (!unset.empty())
    remarks.push_back("the look does not name these lights, so they stay as they were: " + join(unset));
  if (!unused.empty())
    remarks.push_back("the look names lights that are not there: " + join(names_of(unused)));
  return remarks;
}

void take_light_settings(const Conf& conf, Arguments& input) {
  if (const Conf::Property* element = conf.find(element_property)) input.set("layer", element->value);
  if (const std::optional<double> blend = denoise_blend_of(conf)) input.set("denoise_blend", *blend);
  set_lights(input, lights_of(conf));
}

Names put_light_settings(const Arguments& input, Conf& conf) {
  input.has("layer") ? conf.set({"String", element_property, input.text("layer")})
                     : conf.erase(element_property);
  if (input.has("denoise_blend") && denoise_blend_of(conf) != shortest(input.number("denoise_blend"))) {
    const double blend = input.number("denoise_blend");
    if (conf.flag("denoise.blendEnabled") != (blend > 0))
      conf.set({"Bool", "denoise.blendEnabled", blend > 0 ? "true" : "false"});
    if (blend > 0) conf.set({"Float", "denoise.blendAmount", to_text(blend)});
  }
  return put_lights(lights_of(input), conf);
}

}  // namespace tonemill
