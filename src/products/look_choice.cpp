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

Subject open_plain_subject(const Names& paths, InputOptions input, const LookOptions& look,
                           const InputFiles& files) {
  Subject subject{open_scene(paths, input, files), {}};
  subject.chosen = choose_look(look, files, &subject.scene.file);
  const Arguments& own = subject.chosen.look.input;
  if (input.layer || !own.has("layer") || subject.scene.file.layers.size() < 2) return subject;
  input.layer = own.text("layer");
  subject.scene = open_scene(paths, input, files);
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

std::vector<Subject> open_subjects(const Names& paths, const InputOptions& input, const LookOptions& look,
                                   const InputFiles& files) {
  if (paths.size() != 1 && !input.samples && input.weight.size() != paths.size())
    wrong_call({"for one image a sample, add", {"samples"}}, "a picture comes from one image");
  std::optional<std::vector<Subject>> subjects = ask_products(&Product::open, paths, input, look, files);
  if (!subjects) {
    subjects = {open_plain_subject(paths, input, look, files)};
  }
  for (Subject& subject : *subjects) {
    if (input.crop) subject.scene = subject.scene.cropped(*input.crop);
  }
  return *subjects;
}

}  // namespace tonemill
