#include "products/corona/corona.h"

#include "formats/corona/coffi.h"
#include "formats/exr/exr.h"
#include "products/corona/light_settings.h"
#include "products/corona/operators.h"
#include "products/corona/picture.h"
#include "products/corona/settings.h"
#include "products/look_choice.h"

namespace tonemill {
namespace {

ChosenLook import_corona_settings(const Names& paths, const ImageFile* image, const ImportOptions& options,
                                  const InputFiles& files) {
  const CoronaSettings settings = CoronaSettings::gather(image, paths, options, files);
  Imported imported = import_corona(settings.conf, settings.search);
  append(imported.notes, settings.on_lights);
  std::string name = image != nullptr && is_corona_file(*image) ? "from its Corona header" : "corona";
  if (!paths.empty()) name = paths[0];
  return {imported.look, name, notes_of(Note::Kind::look, imported.notes), settings.conf};
}

std::optional<ChosenLook> look_in_header(const ImageFile* image, const ImportOptions& options,
                                         const InputFiles& files) {
  const bool is_corona =
      options.as_corona || !options.corona.empty() || (image != nullptr && is_corona_file(*image));
  return is_corona ? std::optional(import_corona_settings({}, image, options, files)) : std::nullopt;
}

void check_corona_options(ChosenLook& chosen, const ImageFile* image, const ImportOptions& options) {
  if (options.corona.empty() || corona_settings_of(chosen) != nullptr ||
      (image != nullptr && is_corona_file(*image)))
    return;
  wrong_option({"corona"}, "it changes Corona's settings, and neither the look nor the image has any");
}

/// Only the display's gamma.
ChosenLook raw_look_beside(const Look& mapped) {
  ChosenLook raw{.look = {}, .name = "none, as this element is raw", .is_raw = true};
  raw.look.output.set("encoding", name_of(Transfer::gamma))
      .set("gamma", mapped.output["gamma"])
      .set("dither", std::string("none"));
  return raw;
}

bool is_coronas(const Step& step) { return step.stage->type.starts_with("corona."); }

std::optional<std::vector<Subject>> open_elements(const Names& paths, const InputOptions& input,
                                                  const LookOptions& look, const InputFiles& files) {
  if (input.layer && !input.element.empty())
    wrong_option({"element"}, "it chooses the layer itself", {{"leave out", {"layer"}}});
  if (input.samples) return std::nullopt;
  if (input.element.empty() && input.weight.empty() && !is_corona_file(files.admit(paths[0])))
    return std::nullopt;

  const ImageFile file = open_input(paths[0], {.input_space = input.input_space}, files);
  for (const std::string& path : paths) files.admit(path);
  const std::vector<RenderWeight> weights = render_weights(paths, input.weight);
  ChosenLook chosen = choose_look(look, files, &file);
  const std::vector<Element> elements = choose_elements(
      file, input.element.empty() ? Names{input.layer.value_or(chosen.look.input.text_or("layer", "BEAUTY"))}
                                  : input.element);

  // The header's light, under the look's, under what is typed, unless the look has taken that in.
  const Conf* own_settings = corona_settings_of(chosen);
  CoronaSettings light = CoronaSettings::gather(&file, {}, {}, files);
  const Names on_lights = put_light_settings(chosen.look.input, light.conf);
  if (own_settings == nullptr) light.add_typed(look.import.corona, files);
  if (std::ranges::any_of(elements, &Element::is_light_mix))
    append(chosen.notes, notes_of(Note::Kind::look, on_lights));
  const Conf& conf = light.conf;
  // A look that the user names is wanted on the one layer that they name.
  const bool maps_any_layer =
      input.element.empty() && names_a_look(look) && std::ranges::none_of(chosen.look.steps, is_coronas);

  std::vector<Subject> subjects;
  subjects.reserve(elements.size());
  for (const Element& element : elements) {
    subjects.push_back({scene_of(open_element(paths, weights, element, conf, input, files), input, files),
                        element.is_tone_mapped || maps_any_layer ? chosen : raw_look_beside(chosen.look),
                        element.is_beauty || elements.size() == 1 ? "" : element.name});
  }
  return subjects;
}

ExportedLook export_conf(const LookOptions& options, const std::optional<std::string>& named_base,
                         const Path& /*output*/, const InputFiles& files) {
  const ChosenLook chosen = choose_look(options, files);
  const Conf* own_settings = corona_settings_of(chosen);
  std::optional<std::string> base = named_base;
  if (!base && own_settings != nullptr && options.look && options.look != default_look) base = options.look;
  const bool has_lines = base && !files.start(*base).starts_with(exr_signature);
  const Conf before = base ? CoronaSettings::gather(nullptr, {*base}, {}, files).conf : Conf();

  Conf start = own_settings != nullptr && !named_base ? *own_settings : before;
  // A default that the base leaves out must be spelt where the look's own source says otherwise.
  for (const Conf::Property& known : conf_defaults().properties) {
    const bool is_flat = std::ranges::count(flat_properties(), known.name, &PropertyMapping::property) > 0;
    const Conf::Property* own = own_settings != nullptr ? own_settings->find(known.name) : nullptr;
    if (own != nullptr && !is_flat && start.find(known.name) == nullptr) start.set(*own);
  }
  const ExportedConf exported =
      export_corona(chosen.look, start, has_lines ? Defaults::left_out : Defaults::written);
  return {has_lines ? exported.conf.text_over(files.bytes(*base, max_conf_mib), before, modern_name)
                    : "\uFEFF" + exported.conf.text(),  // As Corona writes it.
          notes_of(Note::Kind::look, exported.notes), chosen.look.files(), true};
}

Facts describe_operator(const CoronaOperator& op) {
  Facts facts{{"class", "Chaos." + op.name + "Operator"},
              {"entity", op.entity},
              {"id", op.id},
              {"enabled", op.is_enabled()},
              {"params", Facts::object()}};
  for (const CoronaOperator::Field& field : op.fields) {
    if (field.name == "enabled") continue;
    Facts& value = facts["params"][field.name];
    for (const double number : field.numbers)
      value.push_back(field.type == "bool" ? Facts(number != 0) : Facts(shortest(number)));
    if (value.size() <= 1) value = value.empty() ? Facts(field.text) : Facts(value[0]);
  }
  return facts;
}

Facts describe_conf(const Conf& conf) {
  Facts facts{{"settings", Facts::object()}};
  for (const Conf::Property& property : conf.properties) {
    if (lower_case(property.name) != "colormap.pipeline") {
      facts["settings"][property.name] = property.value;
    } else if (!property.value.empty()) {
      for (const CoronaOperator& op :
           Origin{property.place}.blame([&] { return decode_coffi(property.value); }))
        facts["stack"].push_back(describe_operator(op));
    }
  }
  return facts;
}

std::optional<Facts> describe_settings(const Path& path, const InputFiles& files) {
  const std::string start = files.start(path);
  if (start.starts_with(exr_signature) || !holds_corona_settings(path, start)) return std::nullopt;
  Facts facts{{"format", "Corona settings"}};
  facts.update(describe_conf(Conf::parse(files.bytes(path, max_conf_mib), path.string())));
  return facts;
}

void describe_elements(const ImageFile& image, Facts& facts) {
  if (!is_corona_file(image)) return;
  facts["look"] = "from its Corona header";
  facts["layers"] = Facts::array();
  for (const Element& element : elements_of(image)) {
    if (!element.is_alpha) facts["layers"].push_back(element.layer);
    facts["elements"][element.name] = element.is_tone_mapped ? "tone-mapped" : "raw";
  }
  facts.update(describe_conf(conf_of_header(image.attributes, image.path.string())));
}

}  // namespace

Product corona_product() {
  return {.open = open_elements,
          .own_look = look_in_header,
          .holds_settings = holds_corona_settings,
          .import = import_corona_settings,
          .apply_options = check_corona_options,
          .export_extensions = {".conf"},
          .export_look = export_conf,
          .describe_file = describe_settings,
          .describe_image = describe_elements};
}

}  // namespace tonemill
