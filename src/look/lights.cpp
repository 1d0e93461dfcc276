#include "look/lights.h"

#include "core/fail.h"

namespace tonemill {
namespace {

constexpr std::size_t max_lights = 1024;

Names light_names(const std::string& list) {
  const std::vector<std::string_view> names = words(list, "|");
  if (names.size() > max_lights) fail("a mix holds at most {} lights", max_lights);
  return {names.begin(), names.end()};
}

}  // namespace

std::string name_of_place(std::size_t index) { return fmt::format("#{}", index + 1); }

Parameters light_parameters(const std::string& names) {
  Parameters parameters;
  for (const std::string& key : key_names(light_names(names), "light")) {
    parameters.push_back(structural(
        number((key + "_intensity").c_str(), 1, {-1e9, 1e9}, {0.01, 100}, "", "Multiplies its light.")));
    parameters.push_back(structural(
        numbers((key + "_colour").c_str(), {1, 1, 1}, {-1e6, 1e6}, {0, 1}, "With a gamma of 2.2.")));
    parameters.push_back(flag((key + "_on").c_str(), true, "Off, it is left out."));
  }
  return parameters;
}

std::vector<Light> lights_of(const Arguments& input) {
  const Names names = light_names(input.text_or("lights", ""));
  std::vector<Light> lights;
  for (const std::string& key : key_names(names, "light"))
    lights.push_back({names[lights.size()], input.number(key + "_intensity"), input.numbers(key + "_colour"),
                      input.flag(key + "_on")});
  return lights;
}

void set_lights(Arguments& input, const std::vector<Light>& lights) {
  Names names(lights.size());
  std::ranges::transform(lights, names.begin(), &Light::name);
  input.set("lights", lights.empty() ? Setting() : join(names, " | "));
  auto light = lights.begin();
  for (const std::string& key : key_names(names, "light")) {
    input.set(key + "_intensity", light->intensity)
        .set(key + "_colour", light->colour)
        .set(key + "_on", light->is_on);
    ++light;
  }
}

}  // namespace tonemill
