#include "products/fromsoft/export.h"

#include <cmath>
#include <set>

#include "core/notes.h"

namespace tonemill {
namespace {

const Step* step_named(const Look& look, const std::string& id) {
  const auto found = std::ranges::find(look.steps, id, &Step::id);
  return found != look.steps.end() ? &*found : nullptr;
}

bool has_field(const std::string& id, const std::string& key) {
  return std::ranges::any_of(field_mappings(),
                             [&](const FieldMapping& each) { return each.id() == id && each.key == key; });
}

/// With no switch of its own in the game, these are switched off by values that do nothing.
std::optional<Arguments> idle_arguments(const Step& step) {
  if (step.id == "fromsoft.matrix") return Arguments(step.stage->parameters);
  if (step.id == "fromsoft.vignette") return Arguments(step.args).set("power", 0.0);
  if (step.id == "fromsoft.grade") return Arguments(step.args).set("lut_id", -1.0);
  return std::nullopt;
}

Setting setting_in(const Step& step, const std::string& key) {
  if (key == "enabled") return step.enabled;
  return (step.enabled ? step.args : idle_arguments(step).value_or(step.args))[key];
}

std::vector<double> numbers_of(const Setting& setting) {
  if (const auto* on = std::get_if<bool>(&setting)) return {*on ? 1.0 : 0.0};
  if (const auto* many = std::get_if<Numbers>(&setting)) return *many;
  return {std::get<double>(setting)};
}

/// As floats, which is how the games store them.
Setting as_stored(Setting setting) {
  if (auto* one = std::get_if<double>(&setting)) *one = shortest(*one);
  if (auto* many = std::get_if<Numbers>(&setting)) std::ranges::transform(*many, many->begin(), shortest);
  return setting;
}

class ModWriter {
 public:
  ModWriter(const std::string& base, Look look, const ModRequest& request)
      : request_(request),
        banks_{{parse_gparam(base), 1, request.value_id}},
        look_(std::move(look)),
        base_look_(import_draw_parameters(request.game, banks_, 12).look),
        mod_{base, {}} {}

  Mod run() && {
    for (const FieldMapping& mapping : field_mappings()) {
      if (const std::optional<double> hour = hour_of_change(mapping.id(), mapping.key)) {
        write(mapping, *hour);
      } else if (differs_from_base(mapping)) {
        overruled_.push_back(mapping.id() + "." + mapping.key);
      }
    }
    if (mod_.notes.empty())
      mod_.notes.emplace_back("no value was written, so the copy is the same as the base");
    if (!overruled_.empty())
      mod_.notes.push_back(
          "the look's day differs from the base in these, which were not changed on top of it and so stay: " +
          join(overruled_));
    name_the_rest();
    for (const std::string& line : unstored_) mod_.notes.push_back("not stored: " + line);
    return mod_;
  }

 private:
  [[nodiscard]] const Gparam& file() const { return banks_[0].file; }

  /// The step whose day the changes are measured from.
  [[nodiscard]] const Step& original(const std::string& id) const {
    const Step* own = step_named(look_, id);
    return own != nullptr && !own->day.empty() && look_.input.has("hour") ? *own
                                                                          : *step_named(base_look_, id);
  }

  [[nodiscard]] Step wanted(const std::string& id, double hour) const {
    if (const Step* own = step_named(look_, id)) return own->with_day_applied(hour);
    Step removed = original(id).as_imported(hour);
    removed.enabled = false;
    return removed;
  }

  /// One at which the look differs from its original.
  [[nodiscard]] std::optional<double> hour_of_change(const std::string& id, const std::string& key) const {
    const Step& before = original(id);
    std::vector<double> hours{request_.hour.value_or(look_.hour())};
    if (!request_.hour && before.day.contains(key)) {
      for (const auto& [hour, value] : before.day.at(key)) hours.push_back(hour);
    }
    const auto found = std::ranges::find_if(hours, [&](double hour) {
      return as_stored(setting_in(wanted(id, hour), key)) !=
             as_stored(setting_in(before.as_imported(hour), key));
    });
    return found != hours.end() ? std::optional(*found) : std::nullopt;
  }

  /// As when a later file has set it, or the day's own lines have been edited.
  [[nodiscard]] bool differs_from_base(const FieldMapping& mapping) const {
    const Gparam::Group* group = file().group(mapping.field.group);
    const double hour = request_.hour.value_or(look_.hour());
    return group != nullptr && group->field(mapping.field.key) != nullptr &&
           as_stored(setting_in(original(mapping.id()).as_imported(hour), mapping.key)) !=
               as_stored(setting_in(step_named(base_look_, mapping.id())->as_imported(hour), mapping.key));
  }

  /// Why the file cannot take a value for the field, if it cannot.
  [[nodiscard]] std::optional<std::string> obstacle_to(const FieldName& name) const {
    const Gparam::Group* group = file().group(name.group);
    if (group == nullptr || group->fields.empty())
      return fmt::format("the base leaves the group {} to the files below it", name.group);
    if (!is_active(*group, request_.value_id))
      return fmt::format("the base has no rows in use under the value ID {}", request_.value_id);
    if (group->field(name.key) == nullptr && name.kind != FieldKind::number)
      return "the base lacks that field, and only numbers can be added";
    return std::nullopt;
  }

  /// The rows to write: the one at the hour, which may be new, or else all.
  [[nodiscard]] std::vector<Gparam::Row> rows_to_set(const FieldName& name) const {
    const Gparam::Field* field = file().group(name.group)->field(name.key);
    const std::span<const Gparam::Row> stored =
        field != nullptr ? rows_in_use(banks_[0], *field) : std::span<const Gparam::Row>();
    std::vector<Gparam::Row> rows(stored.begin(), stored.end());
    if (rows.empty()) rows.push_back({.value = {0, 0, 0, 0}});
    if (!request_.hour || rows.size() == 1 || file().version < 5 || rows[0].id != request_.value_id) {
      for (Gparam::Row& row : rows) row.id = request_.value_id;
      return rows;
    }
    const float time = time_on_axis(file(), static_cast<float>(*request_.hour));
    const auto key = std::ranges::find_if(
        rows, [&](const Gparam::Row& row) { return std::abs(row.time - time) <= key_reach_hours; });
    return {key != rows.end() ? *key : Gparam::Row{request_.value_id, time, rows[0].value}};
  }

  /// Returns at which hours, in words.
  std::string set_field(const FieldName& name, const Setting& setting) {
    const std::vector<Gparam::Row> rows = rows_to_set(name);
    const Gparam::Field* field = file().group(name.group)->field(name.key);
    for (Gparam::Row row : rows) {
      const std::vector<double> numbers = numbers_of(setting);
      row.value.resize(numbers.size() == 1 ? 1 : 4);
      std::ranges::copy(numbers, row.value.begin());
      mod_.bytes = changed_gparam(mod_.bytes, {name.group, name.key, row});
    }
    if (field == nullptr) return "as a new field, all day";
    const bool is_whole_day = rows.size() >= rows_in_use(banks_[0], *field).size();
    return is_whole_day ? "all day" : fmt::format("at hour {}", *request_.hour);
  }

  void write(const FieldMapping& mapping, double hour) {
    const std::string id = mapping.id();
    const Setting value = as_stored(setting_in(wanted(id, hour), mapping.key));
    const std::string ours = fmt::format(
        "{}.{} {} → {}", id, mapping.key,
        to_text(as_stored(setting_in(original(id).as_imported(hour), mapping.key))), to_text(value));
    if (const std::optional<std::string> why = obstacle_to(mapping.field))
      return unstored_.push_back(fmt::format("{} ({}): {}", ours, mapping.field.key, *why));
    mod_.notes.push_back(fmt::format("{}: {} / {}, {}", ours, mapping.field.group, mapping.field.key,
                                     set_field(mapping.field, value)));

    const std::optional<MergedField> grades =
        merge_field(request_.game, banks_, grading_switch(), static_cast<float>(hour));
    const bool needs_grading =
        mapping.key == "lut_id" && std::get<double>(value) >= 0 && grades && grades->value[0] < 0.5;
    if (needs_grading && !obstacle_to(grading_switch()))
      mod_.notes.push_back(
          fmt::format("{} is switched on, {}", grading_switch().key, set_field(grading_switch(), true)));
  }

  /// The changes that no field holds.
  void name_the_rest() {
    for (const Step& step : look_.steps) {
      if (step.enabled && step_named(base_look_, step.id) == nullptr)
        unstored_.push_back(
            step.id + ": the game has no such stage" +
            (step.stage->role == Role::grade ? ", but a grade can be baked into a strip" : ""));
    }
    for (const Step& step : base_look_.steps) {
      if (is_games_step(step)) name_keys_without_field(step);
    }
    if (look_.has_frame_keys()) unstored_.emplace_back("keys by frame, of which the first were taken");
  }

  void name_keys_without_field(const Step& step) {
    if (!has_field(step.id, "enabled") && !idle_arguments(step) && hour_of_change(step.id, "enabled"))
      unstored_.push_back(step.id + ": the game cannot switch it off");
    for (const Parameter& parameter : step.stage->parameters) {
      const std::string& key = parameter.name;
      const bool is_only_ours =
          key == "map" || key == "value_id" || (step.id == input_scale_id && key == "scale");
      if (is_only_ours || has_field(step.id, key) || !hour_of_change(step.id, key)) continue;
      const bool is_strip = step.id == "fromsoft.grade" && key == "file";
      unstored_.push_back(
          fmt::format("{}.{}: {}", step.id, key,
                      is_strip ? "a strip goes into the map's package" : "the game has no field for it"));
    }
  }

  ModRequest request_;
  std::vector<Bank> banks_;
  Look look_;
  Look base_look_;
  Mod mod_;
  Names unstored_;
  Names overruled_;
};

}  // namespace

Mod modded_gparam(const std::string& base, const Look& look, const ModRequest& request) {
  return ModWriter(base, look, request).run();
}

}  // namespace tonemill
