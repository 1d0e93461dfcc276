#include <algorithm>

#include "core/fail.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

constexpr std::size_t max_light_groups = 64;

struct LightGroup {
  std::string layer;
  std::string key;  ///< What its parameters' names start with.
};

/// A key is the layer's last name, where a look file can spell that and no other group has it.
std::vector<LightGroup> groups_in(const std::string& list) {
  const std::vector<std::string_view> layers = words(list, ",");
  if (layers.size() > max_light_groups) fail("a mix holds at most {} groups", max_light_groups);
  Names last_names;
  for (const std::string_view layer : layers) {
    if (std::ranges::count(layers, layer) > 1) fail("'{}' is there twice", excerpt(layer));
    last_names.emplace_back(layer.substr(layer.rfind('.') + 1));
  }
  std::vector<LightGroup> groups;
  for (const std::string& key : key_names(last_names, "group"))
    groups.push_back({std::string(layers[groups.size()]), key});
  return groups;
}

Parameters group_parameters(const std::string& list) {
  Parameters parameters;
  for (const LightGroup& group : groups_in(list)) {
    parameters.push_back(
        number((group.key + "_gain").c_str(), 1, {0, 1e6}, {0, 4}, "", "0 switches the group off."));
    parameters.push_back(
        numbers((group.key + "_colour").c_str(), {1, 1, 1}, {0, 1000}, {0, 1}, "Multiplies its light."));
  }
  return parameters;
}

Value mix_lights(Context& s, const Value& c) {
  if (!s.args.has("groups")) return c;
  if (!s.picture.is_only_exposed) fail("it takes the picture apart, so only an exposure may come before it");
  Value rendered = 0;
  Value mixed = 0;
  int count = 0;
  for (const auto& [layer, key] : groups_in(s.args.text("groups"))) {
    const Value light = s.other_layer(layer);
    rendered = rendered + light;
    mixed = mixed + light * (s.colour(key + "_colour") * s.number(key + "_gain"));
    constexpr int images_in_a_pass = 8;  // A GPU's can read only so many.
    if (++count % images_in_a_pass != 0) continue;
    rendered = s.plan.store(s.raster(rendered)).pixel;
    mixed = s.plan.store(s.raster(mixed)).pixel;
  }
  // What the groups miss by rounding is theirs too, or a lamp that is switched off would leave specks.
  constexpr double half_float_error = 0.002;
  const Value known = max(rendered, 0);
  const Value rounding = clamp(c - rendered, -half_float_error * known, half_float_error * known);
  return mixed * (1 + rounding / max(known, 1e-30)) + s.number("rest") * (c - rendered - rounding);
}

}  // namespace

Stage light_mix() {
  return {.type = "light_mix",
          .summary =
              "Relights a render from its EXR's light groups. Each group NAME gets the keys `NAME_gain` and "
              "`NAME_colour`, where NAME is what follows the last dot of its layer's name.",
          .source = "The sum of gain · colour · group, and the rest of the picture",
          .parameters = {text("groups", "Layers of the file being rendered, with commas between.",
                              group_parameters),
                         number("rest", 1, {0, 1e6}, {0, 4}, "",
                                "The gain of the light that is in none of them.")},
          .takes = whole_picture,
          .role = Role::light_mix,
          .build = mix_lights};
}

}  // namespace tonemill::stages
