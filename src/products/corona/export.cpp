#include <fmt/ranges.h>

#include <algorithm>

#include "look/look_file.h"
#include "products/corona/import.h"
#include "products/corona/light_settings.h"
#include "products/corona/stack_export.h"

namespace tonemill {
namespace {

const Names spatial_order{"corona.bloom_glare", "corona.blur", "corona.sharpen"};

bool is_spatial(const Step& step) { return std::ranges::count(spatial_order, step.stage->type) > 0; }

/// The operators alone, as text, to tell whether they have changed.
std::string stack_text(Look look) {
  std::erase_if(look.steps, is_spatial);
  Look stack;
  for (Step& step : look.steps) {
    if (step.stage->type == "corona.lut" && step.args.has("file"))
      step.args.set("file", lower_case(Path(step.args.text("file")).filename().string()));
    stack.steps.push_back(step);
  }
  return look_as_text(stack, {});
}

bool holds_stack_of(const Conf& base, const Look& look) {
  if (!has_chain(base)) return false;
  CoronaSearch search{.skip_missing = true};
  for (const Step& step : look.steps) {
    if (step.stage->type == "corona.lut" && step.args.has("file"))
      search.lut_folders.push_back(Path(step.args.text("file")).parent_path());
  }
  return stack_text(import_corona(base, search).look) == stack_text(look);
}

class CoronaExport {
 public:
  CoronaExport(const Look& look, const Conf& base, Defaults defaults)
      : look_(look), defaults_(defaults), result_{base} {}

  ExportedConf run() && {
    if (!look_.pictures.empty())
      fail(
          "Corona's settings cannot hold what the look has for single pictures, such as a crop or a colour "
          "space; a .toml can");
    check_order();
    for (const PropertyMapping& flat : flat_properties()) update_flat(flat);
    if (!holds_stack_of(result_.conf, look_)) write_stack();
    for (const PropertyMapping& mapping : stage_properties()) {
      if (const Step* step = find("corona." + mapping.stage); step != nullptr && mapping.key != "enabled") {
        const bool turns_aperture = mapping.key == "rotation" && step->args.has("blades");
        set(turns_aperture ? "lensEffects.aperture.rotation" : mapping.property,
            step->args.number(mapping.key));
      }
    }
    write_switches();
    append(result_.notes, put_light_settings(look_.input, result_.conf));
    if (look_.has_frame_keys())
      result_.notes.emplace_back("Corona's settings hold no keys by frame, so the first were taken");
    if (look_.output.text_or("encoding", "srgb") != "gamma")
      result_.notes.emplace_back("Corona shows the picture with a pure gamma, not this look's encoding");
    if (look_.output.number("gamma") != result_.conf.number("colorMap.gamma").value_or(2.2))
      set("colorMap.gamma", look_.output.number("gamma"));
    return result_;
  }

 private:
  /// An enabled one, if there is one.
  [[nodiscard]] const Step* find(const std::string& type) const {
    const Step* found = nullptr;
    for (const Step& step : look_.steps) {
      if (step.stage->type == type && (found == nullptr || !found->enabled)) found = &step;
    }
    return found;
  }

  [[nodiscard]] bool is_on(const std::string& type) const {
    return find(type) != nullptr && find(type)->enabled;
  }

  void set(const std::string& name, double value) {
    std::optional<double> now = result_.conf.number(name);
    if (!now && defaults_ == Defaults::left_out) now = conf_defaults().number(name);
    if (now && shortest(*now) == shortest(value)) return;
    const std::string& type = conf_defaults().find(name)->type;
    const std::string flag = value != 0 ? "true" : "false";
    result_.conf.set({type, name, type == "Bool" ? flag : fmt::format("{:.9g}", static_cast<float>(value))});
  }

  /// Such a key would overrule the stack, so it must agree with it.
  void update_flat(const PropertyMapping& flat) {
    const Conf::Property* old = result_.conf.find(flat.property);
    if (old == nullptr) return;
    const Step* step = step_for_flat(look_, flat);
    Conf::Property now = *conf_defaults().find(flat.property);
    if (step != nullptr && flat.key == "enabled") {
      now.value = to_text(step->enabled);
    } else if (step != nullptr) {
      const CoronaOperator::Field field = field_of({"", flat.key}, *step);
      now.value = field.numbers.empty() ? field.text : fmt::format("{}", fmt::join(field.numbers, " "));
    }
    Conf wanted;
    wanted.set(now);
    const bool is_same = flat.key == "corona_path"
                             ? step == nullptr || now.value == old->value
                             : std::ranges::equal(*wanted.numbers(now.name), *result_.conf.numbers(now.name),
                                                  {}, shortest, shortest);
    if (!is_same) result_.conf.set(now);
  }

  void check_order() const {
    std::ptrdiff_t reached = -1;
    for (const Step& step : look_.steps) {
      if (!step.enabled) continue;
      const std::ptrdiff_t place = std::ranges::find(spatial_order, step.stage->type) - spatial_order.begin();
      if (is_spatial(step) && place <= reached)
        fail("{}: Corona has one each of bloom, blur and sharpening, in that order, before its operators",
             step.id);
      reached = place;
      const auto camera = [](const Step& of) {
        return std::array{of.args["iso"], of.args["f_stop"], of.args["shutter_speed"]};
      };
      if (step.stage->type == "corona.photographic_exposure" &&
          camera(step) != camera(*find(step.stage->type))) {
        fail("{}: Corona has one set of camera settings for the whole stack", step.id);
      }
    }
  }

  void write_stack() {
    std::vector<CoronaOperator> stack;
    Names assumed;
    const std::vector<CoronaOperator> base = has_stack(result_.conf)
                                                 ? decode_coffi(result_.conf.find("colorMap.pipeline")->value)
                                                 : std::vector<CoronaOperator>();
    for (const Step& step : look_.steps) {
      const bool can_be_off =
          step.stage->type.starts_with("corona.") && step.stage->type.find("srgb") == std::string::npos;
      if (is_spatial(step) || (!step.enabled && !can_be_off)) continue;
      stack.push_back(Origin{step.id}.blame([&] { return operator_of(step, base, assumed); }));
    }
    number_operators(stack);
    set("colorMap.enabled", 1);
    result_.conf.set({"String", "colorMap.pipeline", encode_coffi(stack)});
    if (!assumed.empty())
      result_.notes.push_back("no real file with these has been seen, so check them in Corona: " +
                              join(assumed));
  }

  void write_switches() {
    set("bloomGlare.enabled", is_on("corona.bloom_glare"));
    // One switch serves both.
    const bool filters = is_on("corona.blur") || is_on("corona.sharpen");
    set("sharpening.blurring.enable", filters);
    if (filters && !is_on("corona.blur")) set("blurring.radius", 0);
    if (filters && !is_on("corona.sharpen")) set("sharpening.amount", 0);
    const Step* glare = find("corona.bloom_glare");
    if (glare == nullptr) return;
    set("lensEffects.customAperture", glare->args.has("blades"));
    if (!glare->args.has("blades")) return;
    set("lensEffects.aperture.useBlades", glare->args.integer("blades") > 0);
    if (glare->args.integer("blades") > 0) set("lensEffects.aperture.sides", glare->args.number("blades"));
  }

  const Look& look_;
  Defaults defaults_;
  ExportedConf result_;
};

}  // namespace

ExportedConf export_corona(const Look& look, const Conf& base, Defaults defaults) {
  return CoronaExport(look, base, defaults).run();
}

}  // namespace tonemill
