#include "jobs/look_choice.h"

#include <algorithm>

#include "formats/corona/elements.h"
#include "formats/lut/lut_file.h"
#include "jobs/corona_settings.h"
#include "jobs/input.h"
#include "jobs/statistics.h"
#include "look/look_file.h"

namespace tonemill {
namespace {

Origin option(std::string_view name, std::string_view value) {
  return {fmt::format("{} '{}'", name, excerpt(value)), Error::Kind::wrong_call};
}

ChosenLook corona_look(const ImageFile* image, const Names& files, const ImportOptions& import) {
  if (import.is_for_games()) wrong_call("--game, --hour and --grading are for draw parameters");
  const CoronaSettings settings = CoronaSettings::gather(image, files, import);
  const Imported imported = import_corona(settings.conf, settings.search);
  const bool has_header = image != nullptr && is_corona_file(*image);
  const std::string unnamed = has_header ? "from its Corona header" : "corona";
  return {imported.look, files.empty() ? unnamed : files[0], settings.files, imported.notes, settings.conf};
}

ChosenLook named_look(const std::string& name, const ImportOptions& import = {},
                      const ImageFile* image = nullptr) {
  const Path path(name);
  std::error_code ignored;
  const bool is_built_in = std::ranges::count(built_in_look_names(), name) > 0;
  if (!is_built_in && is_importable(path)) {
    if (holds_corona_settings(path)) return corona_look(image, {name}, import);
    const Imported imported = import_files({name}, import);
    return {imported.look, name, {name}, imported.notes};
  }
  if (lower_case(path.extension().string()) == ".dds") {
    ChosenLook driver{built_in_look("xbox-driver"), name, {}};
    if (std::ranges::count(read_lut(path).usual_settings, "space=pq") == 0)
      wrong_call("{} is not an Xbox table; apply it with the stage 'lut'", name);
    driver.look.step("xbox.driver").args.set("file", name);
    return driver;
  }
  if (lower_case(path.extension().string()) == ".cube")
    wrong_call("a LUT is a stage, not a look: --look gt7 --stage 'lut file={}'", name);
  if (import.is_for_games())
    wrong_call("--game, --hour and --grading go with a --look that is a GPARAM file");
  if (is_built_in || !(path.has_extension() || path.has_parent_path() || exists(path, ignored))) {
    return {built_in_look(name), name, {}};
  }
  return {read_look_file(path), name, {name}};
}

/// A screenshot is graded already: only its top needs rolling off, from the peak that it really has.
ChosenLook screenshot_look(double measured_peak_nits) {
  ChosenLook chosen = named_look("bt2390");
  const double peak_nits = std::clamp(std::round(measured_peak_nits), reference_white_nits, 10000.0);
  chosen.look.step("bt2390").args.set("source_peak_nits", peak_nits);
  chosen.name += fmt::format(" from a peak of {} cd/m²", peak_nits);
  return chosen;
}

/// Changes nothing, so that finished pictures can be resized, graded or made into a video.
ChosenLook as_is_look(const ImageFile* image) {
  ChosenLook chosen = named_look("as-is");
  if (image == nullptr || image->signal.is_linear() || image->signal.transfer == Transfer::scrgb)
    return chosen;
  chosen.look.input.set("encoding", name_of(image->signal.transfer));
  if (image->stored->sample == Sample::u8) chosen.look.output.set("dither", std::string("none"));
  const std::string primaries = image->signal.primaries.name();
  if (std::ranges::count(Primaries::names(), primaries) > 0) chosen.look.input.set("primaries", primaries);
  return chosen;
}

ChosenLook starting_look(const LookOptions& options, const ImageFile* image) {
  if (options.given) return {*options.given, "as edited", {}};
  if (options.look == "as-is") return as_is_look(image);
  if (options.look) return named_look(*options.look, options.import, image);
  if (options.import.is_for_games()) return named_look("gt7", options.import);
  if (!options.stages.empty()) return {{}, "from --stage", {}};
  if (options.import.as_corona || !options.import.corona.empty() ||
      (image != nullptr && is_corona_file(*image)))
    return corona_look(image, {}, options.import);
  if (image == nullptr || !image->signal.is_absolute()) return named_look("gt7");
  return screenshot_look(options.screenshot_peak_nits ? *options.screenshot_peak_nits
                                                      : measure_peak_nits(*image));
}

/// A meter does their job, and would otherwise be darkened by them a second time.
void drop_camera_settings(Look& look) {
  for (Step& step : look.steps) {
    if (step.stage->type != "exposure") continue;
    for (const char* key : {"ev100", "lux", "aperture", "shutter", "iso"}) step.args.set(key, {});
  }
}

void set_peak(Look& look, double peak_nits) {
  option("--peak-nits", to_text(peak_nits)).blame([&] {
    for (Step& step : look.steps) {
      if (step.stage->type.starts_with("gt7")) return void(step.args.set("peak_nits", peak_nits));
      if (step.stage->type == "bt2390") return void(step.args.set("target_peak_nits", peak_nits));
    }
    fail("only the stages gt7 and bt2390 can map to an HDR display, and the look has neither");
  });
}

void prepend_exposure(Look& look, const std::string& stops) {
  const Origin origin = option("--exposure", stops);
  origin.blame([&] {
    const bool is_auto = lower_case(stops) == "auto";
    if (is_auto) drop_camera_settings(look);
    Arguments& args = look.add(is_auto ? "auto_exposure" : "exposure", origin, "input-exposure").args;
    is_auto ? args.set("look_ahead", true) : args.set("stops", args.parameter("stops").parsed(stops));
  });
  std::rotate(look.steps.begin(), look.steps.end() - 1, look.steps.end());
}

}  // namespace

ChosenLook choose_look(const LookOptions& options, const ImageFile* image) {
  ChosenLook chosen = starting_look(options, image);
  Look& look = chosen.look;
  if (!options.import.corona.empty() && !chosen.corona && (image == nullptr || !is_corona_file(*image))) {
    wrong_call("--corona changes Corona's settings, and neither the look nor the image has any");
  }
  for (const std::string& stage : options.stages) {
    const Origin origin = option("--stage", stage);
    origin.blame([&] { look.add_from_text(stage, {"--stage", origin.kind}); });
  }
  if (options.peak_nits) set_peak(look, *options.peak_nits);
  if (options.exposure) prepend_exposure(look, *options.exposure);
  for (const std::string& setting : options.settings)
    option("--set", setting).blame([&] { look.set_from_text(setting); });
  std::ranges::copy(look.files(), std::back_inserter(chosen.files));
  return chosen;
}

Names export_look(const LookOptions& options, const std::optional<std::string>& base, const Path& output) {
  const ChosenLook chosen = choose_look(options);
  protect_inputs(output, chosen.files);
  protect_inputs(output, {base.value_or("")});
  const std::string extension = lower_case(output.extension().string());
  if (extension == ".toml") {
    write_file(output, look_as_text(chosen.look, output.parent_path()));
    return chosen.notes;
  }
  if (extension != ".conf") wrong_call("a look is exported as a .toml or as Corona's .conf");
  const ExportedConf exported = export_corona(
      chosen.look, base ? CoronaSettings::gather(nullptr, {*base}, {}).conf : chosen.corona.value_or(Conf()));
  write_file(output, "\uFEFF" + exported.conf.text());  // As Corona writes it.
  return exported.notes;
}

}  // namespace tonemill
