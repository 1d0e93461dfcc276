// What a look has for single pictures.

#include "look/look.h"
#include "stages/catalogue.h"

namespace tonemill {
namespace {

bool names_file(std::string_view pattern, std::string_view name) {
  const std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == name;
  return name.size() + 1 >= pattern.size() &&
         lower_case(name).starts_with(lower_case(pattern.substr(0, star))) &&
         lower_case(name).ends_with(lower_case(pattern.substr(star + 1)));
}

}  // namespace

const Parameters& picture_parameters() {
  static const Parameters parameters = [] {
    Parameter exposure = Arguments(stage_of_type("exposure").parameters).parameter("stops");
    exposure.name = "exposure";
    return Parameters{exposure} + stage_of_type("white_balance").parameters +
           Parameters{
               text("crop", "As the option `crop`: 800x600+100+50."),
               text("space", "As the option `input_space`: what the file holds, whatever its tags say."),
               number("white_nits", unset, {10, 10000}, {80, 480}, "cd/m²",
                      "Where SDR white lies in an HDR screenshot."),
               flag("wrap", false, "It is a panorama, whose left edge meets its right.")};
  }();
  return parameters;
}

Arguments Look::settings_of_picture(const Path& file) const {
  const std::string name = file.filename().string();
  std::multimap<std::size_t, const Arguments*> by_precision;
  for (const auto& [pattern, own] : pictures) {
    if (names_file(pattern, name))
      by_precision.emplace(pattern == name ? std::string::npos : pattern.size(), &own);
  }
  Arguments all(picture_parameters());
  for (const auto& [precision, own] : by_precision) all.take_given(*own);
  return all;
}

Look Look::for_picture(const Path& file) const {
  const Arguments own = settings_of_picture(file);
  Look look = *this;
  look.pictures.clear();
  const auto add_at = [&](std::size_t index, const char* type, const char* id) -> Arguments& {
    Step added = look.add(type, {}, id);
    look.steps.pop_back();
    return look.insert(added, index).args;
  };
  if (own.is_given("exposure")) {
    // After the look's own, since a meter would undo it.
    std::size_t index = look.end_of_scene_light();
    while (index > look.end_of_light_mix() && look.steps[index - 1].stage->role != Role::exposure) --index;
    add_at(index, "exposure", "picture-exposure").set_from_text("stops", own.as_typed("exposure"));
  }
  const auto is_given = [&](const Parameter& parameter) { return own.is_given(parameter.name); };
  if (std::ranges::any_of(stage_of_type("white_balance").parameters, is_given))
    add_at(look.end_of_light_mix(), "white_balance", picture_white_balance_id).take_given(own);
  return look;
}

}  // namespace tonemill
