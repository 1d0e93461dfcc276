#include "products/fromsoft/import.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "look/look_file.h"
#include "products/fromsoft/day.h"

namespace tonemill {
namespace {

void apply_field(Step& step, const FieldMapping& mapping, std::vector<double> value) {
  std::ranges::transform(value, value.begin(), shortest);
  if (mapping.key == "enabled") {
    step.enabled = value[0] >= 0.5;
  } else if (mapping.field.kind == FieldKind::flag) {
    step.args.set(mapping.key, value[0] >= 0.5);
  } else if (mapping.key == "levels") {  // The games cap it, and none is no effect.
    step.enabled = step.enabled && value[0] >= 1;
    step.args.set(mapping.key,
                  std::clamp(std::trunc(value[0]), 1.0, step.args.parameter("levels").legal.high));
  } else if (value.size() >= 3) {
    step.args.set(mapping.key, Numbers(value.begin(), value.begin() + 3));
  } else {
    const double number = mapping.key == "adaption_max" ? std::abs(value[0]) : value[0];
    step.args.set(mapping.key, mapping.field.kind == FieldKind::count ? std::trunc(number) : number);
  }
}

/// The two with the largest shares, in the order of their keys.
void apply_strips(Arguments& grade, std::vector<std::pair<double, double>> shares) {
  while (shares.size() > 2)
    shares.erase(std::ranges::min_element(shares, {}, &std::pair<double, double>::second));
  grade.set("lut_id", shares.front().first).set("next_lut_id", shares.back().first);
  grade.set("blend",
            shares.size() == 1 ? 0 : shortest(shares[1].second / (shares[0].second + shares[1].second)));
}

std::string describe_strips(const Arguments& grade, bool is_named) {
  const int first = grade.integer("lut_id");
  const int next = grade.has("next_lut_id") ? grade.integer("next_lut_id") : first;
  if (next == first)
    return first < 0 ? "grading off" : fmt::format("LUT {}{}", first, is_named ? "" : " (no file names one)");
  return fmt::format("LUT {} with {:.0f} % of LUT {}", first, 100 * grade.number("blend"), next);
}

/// The fields left over, but for those that are switched off or known to change nothing.
Names unapplied_fields(Game game, const std::vector<Bank>& banks, float hour) {
  const auto is_off = [&](const std::string& key, const std::vector<double>& neutral) {
    const auto field = merge_field(game, banks, {tone_group, key}, hour);
    return !field || field->value == neutral;
  };
  Names idle;
  if (is_off("GS Presents - Vignetting Power", {0}) || is_off("GS Presents - Vignetting Fov Dependence", {0}))
    idle.emplace_back("Vignetting");
  if (is_off("Tone Map Color Grading ColorShift", {1, 1, 1, 0})) idle.emplace_back("ColorShift");
  if (game == Game::sekiro) idle.emplace_back("Glow Filter-Glow - Blur");

  std::set<std::string> handled{grading_switch().key};
  for (const FieldMapping& mapping : field_mappings()) handled.insert(mapping.field.key);
  Names keys;
  for (const Bank& bank : banks) {
    for (const Gparam::Group& group : bank.file.groups) {
      if (!is_post_processing(group)) continue;
      for (const Gparam::Field& field : group.fields) {
        const auto is_in_key = [&](const std::string& word) {
          return field.key.find(word) != std::string::npos;
        };
        if (std::ranges::none_of(idle, is_in_key) && handled.insert(field.key).second)
          keys.push_back(field.key);
      }
    }
  }
  return keys;
}

Names notes_on_hour(Game game, const std::vector<Bank>& banks, double hour) {
  std::set<std::string> with_values;
  for (const FieldMapping& mapping : field_mappings()) {
    if (merge_field(game, banks, mapping.field, static_cast<float>(hour))) with_values.insert(mapping.stage);
  }
  Look look = look_at_hour(game, banks, hour);
  const Arguments& curve = look.arguments_of("fromsoft.curve");
  Names notes{
      fmt::format("contrast {}, white balance {}, exposure {}, {}", curve.number("contrast"),
                  curve.number("white_balance"), look.arguments_of("fromsoft.exposure").number("exposure"),
                  describe_strips(look.arguments_of("fromsoft.grade"), with_values.contains("grade")))};
  Names without;
  for (const char* stage : {"exposure", "bloom", "glow", "curve"}) {
    if (!with_values.contains(stage)) without.emplace_back(stage);
  }
  if (!without.empty())
    notes.push_back("no file sets these, so they keep the built-in look's values: " + join(without));
  if (const Names keys = unapplied_fields(game, banks, static_cast<float>(hour)); !keys.empty())
    notes.push_back("read but not applied: " + join(keys, "; "));
  return notes;
}

}  // namespace

Names game_names() { return {"sekiro", "elden-ring"}; }

bool is_games_step(const Step& step) {
  return step.id == input_scale_id ||
         (step.stage->type.starts_with("fromsoft.") && step.stage->peak_key.empty());
}

Look look_at_hour(Game game, const std::vector<Bank>& banks, double hour) {
  static const std::array built_in{built_in_look(game_names()[0]), built_in_look(game_names()[1])};
  Look look = built_in.at(static_cast<int>(game));
  const auto read = [&](const FieldName& name) {
    return merge_field(game, banks, name, static_cast<float>(hour));
  };
  for (const FieldMapping& mapping : field_mappings()) {
    Step& step = look.step(mapping.id());
    if (mapping.key != "enabled") step.key_comments[mapping.key] = mapping.field.key;
    const std::optional<MergedField> field = read(mapping.field);
    if (!field) continue;
    Origin{"the field '" + mapping.field.key + "'"}.blame([&] {
      field->shares.empty() ? apply_field(step, mapping, field->value)
                            : apply_strips(step.args, field->shares);
    });
  }
  if (const auto grades = read(grading_switch()); grades && grades->value[0] < 0.5)
    apply_strips(look.arguments_of("fromsoft.grade"), {{-1, 1}});
  if (Arguments& grade = look.arguments_of("fromsoft.grade"); !grade.has("next_lut_id"))
    apply_strips(grade, {{0, 1}});

  Step& scale = look.step(input_scale_id);
  scale.args.set(
      "scale", shortest(std::exp2(look.arguments_of("fromsoft.exposure").number("middle_gray")) / mid_grey));
  scale.comment =
      "Brings a mid grey of 0.18 to the game's middle gray. Set it to 1 for the game's own frames.";
  return look;
}

Imported import_draw_parameters(Game game, const std::vector<Bank>& banks, double hour) {
  Look look = look_of_day(game, banks);
  look.input.set("hour", hour);
  return {look, notes_on_hour(game, banks, hour)};
}

}  // namespace tonemill
