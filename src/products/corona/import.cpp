#include "products/corona/import.h"

#include <algorithm>
#include <cmath>

#include "look/look_file.h"
#include "products/corona/light_settings.h"
#include "products/corona/operators.h"

namespace tonemill {
namespace {

Conf with_modern_names(const Conf& old) {
  Conf conf;
  for (Conf::Property property : old.properties) {
    property.name = modern_name(property.name);
    conf.set(property);
  }
  const auto balance = [&](char channel) {
    return conf.number(fmt::format("colorMap.{}Balance", channel)).value_or(1);
  };
  if (const Conf::Property* red = conf.find("colorMap.rBalance");
      red != nullptr && conf.find("colorMap.tint") == nullptr) {
    conf.set({"Vec3", "colorMap.tint", fmt::format("{} {} {}", balance('r'), balance('g'), balance('b')),
              red->place});
  }
  return conf;
}

void set_key(Step& step, const std::string& key, Numbers numbers, const std::string& text) {
  std::ranges::transform(numbers, numbers.begin(), shortest);
  const bool is_on = numbers != Numbers{0};
  if (key == "enabled") {
    step.enabled = is_on;
  } else if (key == "space") {
    step.args.set(key, std::string(is_on ? "log" : "gamma"));
  } else if (key == "corona_path") {
    step.args.set(key, text.empty() ? Setting() : Setting(text));
  } else {
    step.args.set(key, numbers.size() == 1 ? Setting(numbers[0]) : Setting(numbers));
  }
}

/// Corona stores a Windows path. Its last parts are looked for in each folder, in any case.
std::optional<Path> find_lut(std::string stored, const std::vector<Path>& folders) {
  std::ranges::replace(stored, '\\', '/');
  std::error_code ignored;
  // A file from anywhere must not make us knock at a machine that it names, unless one of the folders is
  // there.
  const auto is_on_its_share = [&](const Path& folder) {
    return network_share_of(folder) == network_share_of(stored);
  };
  const bool may_be_tried = network_share_of(stored).empty() || std::ranges::any_of(folders, is_on_its_share);
  if (Path(stored).has_root_directory() && may_be_tried && is_regular_file(Path(stored), ignored))
    return stored;
  const std::string_view root = "$%LUT_ROOT%/";
  const Path relative = Path(stored.starts_with(root) ? stored.substr(root.size()) : stored).relative_path();
  for (const Path& folder : folders) {
    if (is_regular_file(folder / relative, ignored)) return folder / relative;
    for (const Path& name : names_in(folder, ignored)) {
      const bool matches = lower_case(name.string()) == lower_case(relative.filename().string());
      if (matches && is_regular_file(folder / name, ignored)) return folder / name;
    }
  }
  return std::nullopt;
}

class CoronaImport {
 public:
  CoronaImport(const Conf& conf, const CoronaSearch& search) : conf_(conf), search_(search) {}

  Imported run() && {
    const Look usual = built_in_look("corona");
    look().description = "From Corona's settings";
    look().output = usual.output;
    for (const char* stage : {"bloom_glare", "blur", "sharpen"}) add(stage).enabled = false;
    if (has_stack(conf_)) {
      add_stack();
    } else {
      for (const Step& step : usual.steps) look().add(step.stage->type);
      imported_.notes.emplace_back(
          has_chain(conf_)
              ? "the settings are from before the operator stack, and the order of their operators is assumed"
              : "the settings hold no operator stack, so the default one is used");
    }
    for (const PropertyMapping& mapping : flat_properties()) apply_flat(mapping);
    if (has_chain(conf_) && !has_stack(conf_)) look().remove("corona.aces_ot");  // It came with the stack.
    for (const PropertyMapping& mapping : stage_properties()) {
      for (Step& step : look().steps) {
        if (step.stage->type == "corona." + mapping.stage) apply(mapping, step);
      }
    }
    apply_aperture();
    name_what_is_not_applied();
    take_light_settings(conf_, look().input);
    if (const std::optional<double> gamma = conf_.number("colorMap.gamma"))
      blame("colorMap.gamma").blame([&] { look().output.set("gamma", shortest(*gamma)); });
    for (Step& step : look().steps) {
      if (step.stage->takes.encoded_too && !conf_.flag("colorMap.enabled").value_or(true))
        step.enabled = false;
      if (step.stage->type == "corona.lut") locate_lut(step);
    }
    return imported_;
  }

 private:
  Look& look() { return imported_.look; }
  Step& add(const std::string& stage) { return look().add("corona." + stage); }
  [[nodiscard]] Origin blame(const std::string& property) const {
    return {conf_.find(property)->place + ": " + property};
  }

  void skip_or_fail(const std::string& problem, std::vector<Remedy> remedies) {
    remedies.push_back({"leave it out with", {"skip_missing"}});
    if (!search_.skip_missing) throw Error(Error::Kind::failed, Message{problem, remedies});
    imported_.notes.push_back(problem + ", and is left out");
  }

  void add_stack() {
    blame("colorMap.pipeline").blame([&] {
      for (const CoronaOperator& op : decode_coffi(conf_.find("colorMap.pipeline")->value)) {
        if (op.name != "Identity") Origin{op.name}.blame([&] { add_operator(op); });
      }
    });
  }

  void add_operator(const CoronaOperator& op) {
    const auto mapping = std::ranges::find(operator_mappings(), op.name, &OperatorMapping::name);
    std::string problem = mapping == operator_mappings().end() ? "this operator is unknown" : op.undecoded;
    for (std::size_t i = 0; problem.empty() && op.name != "Curves" && i < mapping->fields.size(); ++i) {
      if (field_for(op, *mapping, i) == nullptr)
        problem = fmt::format("it has no field '{}'", mapping->fields[i].name);
    }
    if (!problem.empty()) {
      if (op.is_enabled() && !search_.skip_missing) skip_or_fail(problem + ", and switched on", {});
      imported_.notes.push_back(fmt::format("{} is left out: {}", op.name, problem));
      return;
    }
    Step& step = add(mapping->stage);
    step.enabled = op.is_enabled();
    step.args.set("tag", fmt::format("{} {}", op.entity, op.id));
    for (std::size_t i = 0; i < mapping->fields.size(); ++i) {
      if (const CoronaOperator::Field* field = field_for(op, *mapping, i))
        set_key(step, mapping->fields[i].key, field->numbers, field->text);
    }
  }

  void apply(const PropertyMapping& mapping, Step& step) {
    const Conf::Property* property = conf_.find(mapping.property);
    if (property == nullptr) return;
    Numbers numbers;
    if (mapping.key == "tint" && mapping.stage == "tint") {
      numbers = *conf_.numbers(mapping.property);
    } else if (mapping.key != "corona_path") {
      numbers = {*conf_.number(mapping.property)};
    }
    blame(mapping.property).blame([&] { set_key(step, mapping.key, numbers, property->value); });
  }

  Step* first(const std::string& stage) {
    const auto found = std::ranges::find_if(
        look().steps, [&](const Step& step) { return step.stage->type == "corona." + stage; });
    return found == look().steps.end() ? nullptr : &*found;
  }

  /// The old operators' order is not public. One that the stack lacks goes before its ACES OT, and a LUT
  /// last.
  void apply_flat(const PropertyMapping& mapping) {
    if (conf_.find(mapping.property) == nullptr) return;
    const Step* there = step_for_flat(look(), mapping);
    Step* step = there != nullptr ? &look().step(there->id) : nullptr;
    if (step == nullptr) {
      if (mapping.stage == "lut" && mapping.key != "enabled") return;
      if (conf_.numbers(mapping.property) == conf_defaults().numbers(mapping.property)) return;
      step = &add(mapping.stage);
      Step* before = mapping.stage.ends_with("exposure") ? first("sharpen") + 1 : first("aces_ot");
      if (before != nullptr && mapping.stage != "lut") step = std::rotate(before, step, step + 1) - 1;
    }
    apply(mapping, *step);
  }

  void apply_aperture() {
    Step& glare = *first("bloom_glare");
    if (!conf_.flag("lensEffects.customAperture").value_or(false)) return;
    const bool has_blades = conf_.flag("lensEffects.aperture.useBlades").value_or(true);
    blame("lensEffects.customAperture").blame([&] {
      glare.args.set("blades", has_blades ? conf_.number("lensEffects.aperture.sides").value_or(6) : 0);
      glare.args.set("rotation", shortest(conf_.number("lensEffects.aperture.rotation").value_or(0)));
    });
    for (const char* effect : {"peripheralGrating", "occlusion", "scratches", "dust"}) {
      if (glare.enabled && conf_.flag(fmt::format("lensEffects.{}.enabled", effect)).value_or(false)) {
        imported_.notes.push_back(fmt::format("read but not applied: lensEffects.{}", effect));
      }
    }
  }

  void name_what_is_not_applied() {
    const Conf::Property* denoiser = conf_.find("denoise.filterType");
    if (denoiser != nullptr && denoiser->value != "0" && lower_case(denoiser->value) != "none")
      imported_.notes.push_back(
          fmt::format("read but not applied: denoise.filterType = {}; Tonemill runs no denoiser, and only "
                      "blends in what a render holds",
                      excerpt(denoiser->value)));
    if (conf_.flag("lensEffects.useLegacyEffect").value_or(false))
      imported_.notes.emplace_back(
          "read but not applied: lensEffects.useLegacyEffect; only the newer bloom and glare are known");
  }

  void locate_lut(Step& step) {
    if (!step.args.has("corona_path")) {
      step.enabled = false;  // Corona's operator with no file chosen.
    } else if (const std::optional<Path> found =
                   find_lut(step.args.text("corona_path"), search_.lut_folders)) {
      step.args.set("file", found->string());
    } else if (step.enabled) {
      skip_or_fail(
          fmt::format("the LUT '{}' cannot be found, nor beside the image", step.args.text("corona_path")),
          {{"name its folder with", {"lut_dir"}}});
      step.enabled = false;
    }
  }

  const Conf& conf_;
  const CoronaSearch& search_;
  Imported imported_;
};

}  // namespace

std::string modern_name(const std::string& name) {
  const std::map<std::string, std::string> renamed{{"colormapping.exposure", "colorMap.simpleExposure"},
                                                   {"colormapping.scenetemperature", "colorMap.colorTemp"},
                                                   {"vignette.intensity", "colorMap.vignette.intensity"}};
  const std::string plain = lower_case(name);
  if (renamed.contains(plain)) return renamed.at(plain);
  return plain.starts_with("colormapping.") ? std::string(name).erase(8, 4) : name;
}

bool has_stack(const Conf& conf) {
  return conf.find("colorMap.pipeline") != nullptr && !conf.find("colorMap.pipeline")->value.empty();
}

bool has_chain(const Conf& conf) {
  return has_stack(conf) || std::ranges::any_of(flat_properties(), [&](const PropertyMapping& flat) {
           return conf.find(flat.property) != nullptr;
         });
}

void drop_flat_properties(Conf& conf) {
  for (const PropertyMapping& flat : flat_properties()) conf.erase(flat.property);
}

void override_conf(Conf& conf, const Conf& later) {
  if (has_stack(later)) drop_flat_properties(conf);
  for (const Conf::Property& property : with_modern_names(later).properties) conf.set(property);
}

Conf conf_of_header(const std::map<std::string, std::string>& attributes, const std::string& name) {
  Conf conf = Conf::from_attributes(attributes, name);
  if (has_stack(conf)) drop_flat_properties(conf);
  return conf;
}

Imported import_corona(const Conf& conf, const CoronaSearch& search) {
  return CoronaImport(conf, search).run();
}

}  // namespace tonemill
