#include <algorithm>
#include <set>
#include <sstream>

#include "look/look_file.h"
#include "products/corona/import.h"
#include "products/corona/operators.h"

namespace tonemill {
namespace {

const Names spatial_order{"corona.bloom_glare", "corona.blur", "corona.sharpen"};

bool is_spatial(const Step& step) { return std::ranges::count(spatial_order, step.stage->type) > 0; }

CoronaOperator::Field field_of(const OperatorMapping::Field& mapping, const Step& step) {
  const Arguments& args = step.args;
  CoronaOperator::Field field{mapping.name, mapping.type};
  if (mapping.key == "corona_path") {
    // Corona's own path stays for as long as it names the same file.
    field.text = args.text_or("corona_path", "");
    const Path file = args.text_or("file", "");
    if (!file.empty() && !lower_case(field.text).ends_with(lower_case(file.filename().string())))
      field.text = with_forward_slashes(absolute_path(file));
  } else if (mapping.key == "space") {
    if (args.text("space") == "linear") fail("Corona's file has no field for a LUT in linear space");
    field.numbers = {args.text("space") == "log" ? 1.0 : 0.0};
  } else {
    field.numbers = std::holds_alternative<Numbers>(args[mapping.key]) ? args.numbers(mapping.key)
                                                                       : Numbers{args.number(mapping.key)};
  }
  return field;
}

CoronaOperator operator_of(const Step& step, Names& assumed) {
  const auto mapping = std::ranges::find_if(operator_mappings(), [&](const OperatorMapping& each) {
    return "corona." + each.stage == step.stage->type;
  });
  if (mapping == operator_mappings().end())
    fail({"otherwise, leave it out with", {"set", step.id + ".enabled=false"}},
         "Corona has no such operator, so bake it to a LUT for corona.lut");
  if (mapping->schema == OperatorMapping::Schema::unknown)
    fail("how Corona stores this operator is not known, so a changed stack that holds it cannot be written");
  if (!step.input.empty()) fail("Corona's operators each read the one before");
  if (mapping->schema == OperatorMapping::Schema::assumed) assumed.push_back(mapping->name);
  CoronaOperator op{mapping->name};
  std::istringstream(step.args.text_or("tag", "")) >> op.entity >> op.id;
  if (mapping->has_switch) op.fields.push_back({"enabled", "bool", {step.enabled ? 1.0 : 0.0}});
  for (const OperatorMapping::Field& field : mapping->fields) op.fields.push_back(field_of(field, step));
  return op;
}

/// Gives numbers of their own to operators that are new or copied.
void number_operators(std::vector<CoronaOperator>& stack) {
  std::set<std::uint64_t> used{0};
  std::uint64_t next = 1000000;
  for (CoronaOperator& op : stack) {
    if (used.insert(op.entity).second) continue;
    while (std::ranges::count(stack, next, &CoronaOperator::entity) > 0) ++next;
    used.insert(op.entity = next);
    op.id = static_cast<std::int32_t>(next * 2654435761U);
  }
}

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
  if (base.find("colorMap.pipeline") == nullptr) return false;
  CoronaSearch search{.skip_missing = true};
  for (const Step& step : look.steps) {
    if (step.stage->type == "corona.lut" && step.args.has("file"))
      search.lut_folders.push_back(Path(step.args.text("file")).parent_path());
  }
  return stack_text(import_corona(base, search).look) == stack_text(look);
}

class CoronaExport {
 public:
  CoronaExport(const Look& look, const Conf& base) : look_(look), result_{base} {}

  ExportedConf run() && {
    check_order();
    for (const PropertyMapping& flat : flat_properties()) result_.conf.erase(flat.property);
    if (!holds_stack_of(result_.conf, look_)) write_stack();
    for (const PropertyMapping& mapping : stage_properties()) {
      if (const Step* step = find("corona." + mapping.stage); step != nullptr && mapping.key != "enabled") {
        const bool turns_aperture = mapping.key == "rotation" && step->args.has("blades");
        set(turns_aperture ? "lensEffects.aperture.rotation" : mapping.property,
            step->args.number(mapping.key));
      }
    }
    write_switches();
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
    const std::string& type = conf_defaults().find(name)->type;
    const std::string flag = value != 0 ? "true" : "false";
    result_.conf.set({type, name, type == "Bool" ? flag : fmt::format("{:.9g}", static_cast<float>(value))});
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
    for (const Step& step : look_.steps) {
      const bool can_be_off =
          step.stage->type.starts_with("corona.") && step.stage->type.find("srgb") == std::string::npos;
      if (is_spatial(step) || (!step.enabled && !can_be_off)) continue;
      stack.push_back(Origin{step.id}.blame([&] { return operator_of(step, assumed); }));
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
  ExportedConf result_;
};

}  // namespace

ExportedConf export_corona(const Look& look, const Conf& base) { return CoronaExport(look, base).run(); }

}  // namespace tonemill
