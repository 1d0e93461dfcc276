// A look at one frame, and at one hour of a game's day.

#include <cmath>

#include "look/look.h"
#include "stages/keys.h"

namespace tonemill {

const Parameter& Step::parameter_of_day(std::string_view name) const {
  static const Parameter switched_on = flag("enabled", true, "");
  return name == switched_on.name ? switched_on : args.parameter(name);
}

Step Step::as_imported(double hour) const {
  Step imported{stage, Arguments(stage->parameters), id, origin};
  for (const auto& [name, keys] : day) {
    const Setting value = value_at(keys, hour, parameter_of_day(name));
    if (name == "enabled") {
      imported.enabled = std::get<bool>(value);
    } else {
      imported.args.set(name, value);
    }
  }
  return imported;
}

Step Step::with_day_applied(double hour) const {
  const Step imported = as_imported(hour);
  Step applied = *this;
  for (const auto& [name, keys] : day) {
    if (name == "enabled") {
      // A switch that holds all day is the stage's own, which the user may have thrown.
      applied.enabled = enabled && (imported.enabled || keys.size() == 1);
    } else if (!args.is_given(name)) {
      applied.args.set(name, imported.args[name]);
    }
  }
  return applied;
}

void Step::record_day() {
  day = {{"enabled", {{0, enabled}}}};
  for (const Parameter& parameter : stage->parameters) {
    if (args.is_given(parameter.name) && args.has(parameter.name))
      day[parameter.name] = {{0, args[parameter.name]}};
  }
}

bool Look::has_frame_keys() const {
  const auto is_keyed = [](const Arguments& args) { return !args.frame_keys().empty(); };
  return is_keyed(input) || is_keyed(output) || std::ranges::any_of(steps, is_keyed, &Step::args);
}

Look Look::at_frame(double frame) const {
  Look look = *this;
  look.input.take_frame(frame);
  for (Step& each : look.steps) each.args.take_frame(frame);
  look.output.take_frame(frame);
  return look;
}

double Look::hour() const {
  const double typed = input.has("hour") ? input.number("hour") : 12;
  return typed > 24 ? std::fmod(typed, 24) : typed;
}

Look Look::with_day_applied() const {
  Look look = *this;
  for (Step& each : look.steps) {
    if (!each.day.empty()) each = each.with_day_applied(hour());
  }
  return look;
}

}  // namespace tonemill
