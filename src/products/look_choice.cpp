#include "products/look_choice.h"

#include <algorithm>

#include "look/look_file.h"

namespace tonemill {
namespace {

constexpr const char* look_for_light = "gt7";

Origin origin_of(const char* option, std::string_view value) { return Origin::of({option, excerpt(value)}); }

/// Its default display and view.
Look look_of_config(const std::string& config) {
  Look look;
  look.add("exposure");
  look.add("ocio").args.set("config", config);
  return look;
}

ChosenLook named_look(const std::string& name, const ImportOptions& import, const InputFiles& files,
                      const ImageFile* image) {
  const Path path(name);
  std::error_code missing;
  if (lower_case(path.extension().string()) == ".ocio" || is_built_in_config(name))
    return {look_of_config(name), name};
  const bool may_be_file = path.has_extension() || path.has_parent_path() || exists(path, missing);
  if (!may_be_file || std::ranges::count(built_in_look_names(), name) > 0) return {built_in_look(name), name};
  if (lower_case(path.extension().string()) == ".cube")
    wrong_call({"apply it with", {"stage", "lut file=" + name}}, "a LUT is a stage, not a look");
  if (const Product* product = product_of_settings(path, files))
    return product->import({name}, image, import, files);
  return {parse_look(files.bytes(path, max_look_file_mib), name, path.parent_path()), name};
}

ChosenLook starting_look(const LookOptions& options, const InputFiles& files, const ImageFile* image) {
  if (options.given) return {options.given->look, "as edited"};
  if (options.look && options.look != default_look)
    return named_look(*options.look, options.import, files, image);
  if (!options.look && !options.stage.empty()) return {{}, "of the stages given"};
  if (auto own = ask_products(&Product::own_look, image, options.import, files)) return *own;
  ChosenLook usual{built_in_look(look_for_light), look_for_light};
  usual.look.is_unchosen = true;
  return usual;
}

void apply_product_options(ChosenLook& chosen, const ImageFile* image, const ImportOptions& options) {
  for (const Product& product : products()) {
    if (product.apply_options != nullptr) product.apply_options(chosen, image, options);
  }
}

void add_stages(Look& look, const LookOptions& options) {
  Placing placing = options.look ? Placing::by_role : Placing::last;
  if (options.given) placing = options.given->placing;
  for (const std::string& stage : options.stage)
    origin_of("stage", stage).blame([&] {
      look.add_from_text(stage, {"", Error::Kind::wrong_call}, placing);
    });
}

void prepend_exposure(Look& look, const std::string& stops) {
  const Origin origin{"", Error::Kind::wrong_call};
  if (lower_case(stops) == "auto") {
    // The meter does their job, and would otherwise be darkened by them a second time.
    for (Step& step : look.steps) {
      for (const std::string& key : step.stage->camera_keys) step.args.set(key, {});
    }
    look.add("auto_exposure", origin, "input-exposure").args.set("look_ahead", true).set("highlights", true);
  } else {
    Arguments& args = look.add("exposure", origin, "input-exposure").args;
    args.set_from_text("stops", stops);
  }
  std::rotate(look.steps.begin() + static_cast<std::ptrdiff_t>(look.end_of_light_mix()), look.steps.end() - 1,
              look.steps.end());
}

/// The look, if it can be known before the picture is.
std::optional<Look> look_of_its_own_file(const LookOptions& options, const InputFiles& files) {
  const bool is_look_file = options.look && lower_case(Path(*options.look).extension().string()) == ".toml";
  return options.given || is_look_file ? std::optional(starting_look(options, files, nullptr).look)
                                       : std::nullopt;
}

/// A look's layer is for the files that have a choice.
Scene open_with_layer(const Names& paths, InputOptions input, const std::optional<std::string>& layer,
                      const InputFiles& files) {
  if (input.layer || !layer) return open_scene(paths, input, files);
  if (layer_names_of(files.admit(paths[0])).size() > 1) input.layer = layer;
  return open_scene(paths, input, files);
}

Subject open_plain_subject(const Names& paths, const InputOptions& input, const LookOptions& look,
                           const std::optional<Look>& known, const InputFiles& files) {
  const auto layer_of = [](const Look& of) {
    return of.input.has("layer") ? std::optional(of.input.text("layer")) : std::nullopt;
  };
  const std::optional<std::string> layer = known ? layer_of(*known) : std::nullopt;
  Subject subject{open_with_layer(paths, input, layer, files), {}};
  subject.chosen = choose_look(look, files, &subject.scene.file);
  if (layer_of(subject.chosen.look) != layer)
    subject.scene = open_with_layer(paths, input, layer_of(subject.chosen.look), files);
  return subject;
}

}  // namespace

bool names_a_look(const LookOptions& options) {
  return options.given || (options.look ? options.look != default_look : !options.stage.empty());
}

const Product* product_of_settings(const Path& path, const InputFiles& files) {
  if (lower_case(path.extension().string()) == ".toml") return nullptr;
  const std::string start = files.start(path);
  const auto found = std::ranges::find_if(products(), [&](const Product& product) {
    return product.holds_settings != nullptr && product.holds_settings(path, start);
  });
  return found != products().end() ? &*found : nullptr;
}

ChosenLook import_settings(const Names& paths, const ImportOptions& options, const InputFiles& files) {
  const Product* product = product_of_settings(paths.at(0), files);
  if (product == nullptr) fail("{}: it holds no settings of a program that Tonemill knows", paths[0]);
  ChosenLook chosen = product->import(paths, nullptr, options, files);
  apply_product_options(chosen, nullptr, options);
  return chosen;
}

ChosenLook choose_look(const LookOptions& options, const InputFiles& files, const ImageFile* image) {
  ChosenLook chosen = starting_look(options, files, image);
  apply_product_options(chosen, image, options.import);
  Look& look = chosen.look;
  add_stages(look, options);
  if (options.exposure)
    origin_of("exposure", *options.exposure).blame([&] { prepend_exposure(look, *options.exposure); });
  for (const std::string& setting : options.set)
    origin_of("set", setting).blame([&] { look.set_from_text(setting); });
  chosen.was_keyed = look.has_frame_keys();
  if (options.frame) look = look.at_frame(static_cast<double>(*options.frame));
  if (options.peak_nits && !look.aim_at_display(*options.peak_nits)) refuse_hdr_display();
  return chosen;
}

InputOptions with_settings_of_look(InputOptions input, const Path& file, const LookOptions& look,
                                   const InputFiles& files) {
  const std::optional<Look> known = look_of_its_own_file(look, files);
  if (!known) return input;
  const Arguments own = known->settings_of_picture(file);
  if (!input.crop && own.has("crop")) input.crop = own.text("crop");
  if (!input.input_space && own.has("space")) input.input_space = own.text("space");
  if (!input.white_nits && own.has("white_nits")) input.white_nits = own.number("white_nits");
  input.wrap = input.wrap || own.flag("wrap");
  return input;
}

std::vector<Subject> open_subjects(const Names& paths, const InputOptions& typed, const LookOptions& look,
                                   const InputFiles& files) {
  if (paths.size() != 1 && !typed.samples && typed.weight.size() != paths.size())
    wrong_call({"for one image a sample, add", {"samples"}}, "a picture comes from one image");
  const InputOptions input = with_settings_of_look(typed, paths.at(0), look, files);
  std::optional<std::vector<Subject>> subjects = ask_products(&Product::open, paths, input, look, files);
  if (!subjects)
    subjects = {open_plain_subject(paths, input, look, look_of_its_own_file(look, files), files)};
  for (Subject& subject : *subjects) {
    if (input.crop) subject.scene = subject.scene.cropped(*input.crop);
    subject.chosen.look = subject.chosen.look.for_picture(paths[0]);
  }
  return *subjects;
}

}  // namespace tonemill
