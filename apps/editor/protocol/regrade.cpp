#include "protocol/regrade.h"

#include <mutex>

#include "engine/showing.h"
#include "look/lights.h"
#include "look/look_file.h"
#include "products/fromsoft/import.h"

namespace tonemill::page {
namespace {

bool maps_tones(const Step& step) {
  const Role role = step.stage->role;
  return role == Role::tone_mapper || role == Role::encoding || role == Role::primaries ||
         !step.stage->peak_key.empty();
}

bool is_of_a_chain(const Step& step) {
  return step.stage->type.starts_with("corona.") || is_games_step(step);
}

Step* same_step_in(Look& look, const Step& step) {
  const auto found = std::ranges::find(look.steps, step.id, &Step::id);
  return found != look.steps.end() && found->stage == step.stage ? &*found : nullptr;
}

/// With only the keys that differ from those that it started with.
Step changes_to(Step step, const Step& original) {
  for (const Parameter& parameter : step.stage->parameters) {
    const std::string& name = parameter.name;
    if (parameter.declares == nullptr && step.args.as_typed(name) == original.args.as_typed(name))
      step.args.unset(name);
  }
  return step;
}

void add_as_it_stood(Look& look, Step step, bool is_on_scene_light) {
  step.input.clear();
  while (std::ranges::count(look.steps, step.id, &Step::id) > 0) step.id += "-2";
  if (is_on_scene_light && !step.stage->works_on_scene_light()) {
    look.insert(step, look.end_of_scene_light());
  } else {
    look.place(step);
  }
}

}  // namespace

Look built_in_for_showing(const std::string& name) {
  static std::map<std::string, int> stops;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  Look look = built_in_look(name);
  if (!stops.contains(name)) stops[name] = stops_to_show(look, {});
  if (stops[name] != 0) expose_for_showing(look, stops[name]);
  return look;
}

void carry_reading(const Look& look, const Look& base, Look& other) {
  other.pictures = look.pictures;
  for (const char* key : {"layer", "denoise_blend"}) {
    if (look.input.has(key) && (look.input[key] != base.input[key] || !other.input.has(key)))
      other.input.set(key, look.input[key]);
  }
  std::vector<Light> lights = lights_of(other.input);
  const std::vector<Light> before = lights_of(base.input);
  for (const Light& light : lights_of(look.input)) {
    const auto own = std::ranges::find(lights, light.name, &Light::name);
    const bool is_changed = std::ranges::count(before, light) == 0;
    if (is_changed && own != lights.end()) *own = light;
    if (is_changed && own == lights.end()) lights.push_back(light);
  }
  if (!lights.empty()) set_lights(other.input, lights);
}

Look regraded(const Look& look, const Look& base, Look other) {
  carry_reading(look, base, other);
  Look original = base;
  const auto mapper =
      std::ranges::find(look.steps, Role::tone_mapper, [](const Step& step) { return step.stage->role; });
  for (auto step = look.steps.begin(); step != look.steps.end(); ++step) {
    const Step* before = same_step_in(original, *step);
    if (before != nullptr && before->does_the_same_as(*step)) continue;
    const Step changed = before != nullptr ? changes_to(*step, *before) : *step;
    if (Step* own = same_step_in(other, *step)) {
      own->args.take_given(changed.args);
      own->enabled = step->enabled;
    } else if (!maps_tones(*step) && (before == nullptr || !is_of_a_chain(*step))) {
      add_as_it_stood(other, changed, mapper != look.steps.end() && step < mapper);
    }
  }
  if (const std::optional<double> peak_nits = look.display_peak_nits())
    std::ignore = other.aim_at_display(*peak_nits);
  return other;
}

Look base_of_saved(Look look) {
  std::erase_if(look.steps, [](const Step& step) { return !maps_tones(step) && !is_of_a_chain(step); });
  look.input = Arguments(input_parameters());
  return look;
}

}  // namespace tonemill::page
