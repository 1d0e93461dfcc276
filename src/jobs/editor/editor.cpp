#include "jobs/editor/editor.h"

#include <algorithm>
#include <map>

#include "formats/corona/elements.h"
#include "graph/evaluate.h"
#include "jobs/accuracy.h"
#include "jobs/bake.h"
#include "jobs/batch/clips.h"
#include "jobs/corona_settings.h"
#include "jobs/editor/look_json.h"
#include "jobs/editor/panels.h"
#include "jobs/shader.h"
#include "look/look_file.h"

namespace tonemill {
namespace {

using nlohmann::json;

std::optional<std::string> text_if_any(const json& object, const char* key) {
  return object.contains(key) && object[key].is_string() ? std::optional(object[key].get<std::string>())
                                                         : std::nullopt;
}

json or_null(const std::optional<std::string>& text) { return text ? json(*text) : json(); }

Path real_folder_of(const Path& file) { return weakly_canonical(absolute(file)).parent_path(); }

/// The page gets whole paths, so that they mean the same wherever they are pasted.
EditorJob with_first_image(EditorJob job) {
  job.image = absolute(find_clips({job.image}, Numbered::when_padded)[0].files[0].path).string();
  return job;
}

/// Those of the files that were named when the editor was started, and no folder that a look points to.
std::vector<Path> opened_folders(const EditorJob& job) {
  open_input(job.image, job.input);
  std::vector<Path> folders{Path(job.image).parent_path(), real_folder_of(job.image)};
  const ImportOptions& import = job.look.import;
  Names files = import.corona;
  const char* ocio_config = std::getenv("OCIO");
  files.insert(files.end(), {job.look.look.value_or(""), import.grading.value_or(""),
                             ocio_config != nullptr ? ocio_config : ""});
  if (!job.look.stages.empty())
    std::ranges::copy(choose_look({.stages = job.look.stages}).files, std::back_inserter(files));
  for (const std::string& file : files) {
    std::error_code missing;
    if (std::filesystem::exists(file, missing)) folders.push_back(real_folder_of(file));
  }
  for (const Names& named : {job.folders, import.lut_folders})
    folders.insert(folders.end(), named.begin(), named.end());
  return folders;
}

bool is_draw_parameters(const std::string& path) {
  return is_importable(path) && !holds_corona_settings(path);
}

/// Those of the settings in `conf` that decide the light, as `--corona` takes them.
Names light_settings(const Conf& conf) {
  Names settings;
  for (const auto& [type, name, value, place] : conf.properties) {
    const std::string key = lower_case(name);
    if (key.starts_with("denoise.blend") || key.starts_with("colormap.lightmix"))
      settings.push_back(fmt::format("{} {} = {}", type, name, value));
  }
  return settings;
}

json chosen_json(const ChosenLook& chosen, const LookOptions& options) {
  json result{
      {"look", look_json(chosen.look)}, {"name", chosen.name}, {"notes", chosen.notes}, {"game", nullptr}};
  result["corona"] = chosen.corona ? light_settings(*chosen.corona) : Names();
  if (options.import.game) {
    result["game"] = {{"file", std::filesystem::absolute(*options.look).string()},
                      {"game", *options.import.game},
                      {"hour", options.import.hour.value_or(12)},
                      {"grading", or_null(options.import.grading)}};
  }
  return result;
}

/// The exposure that a look starts with, unless it came with the built-in look that this started from.
std::optional<Step> own_exposure(const Look& look, const std::string& started_from) {
  if (look.steps.empty()) return std::nullopt;
  const Step& first = look.steps[0];
  const bool is_exposure = first.stage->type == "exposure" || first.stage->type == "auto_exposure";
  if (!is_exposure || first.id == "input-scale") return std::nullopt;  // That one is a game's unit of light.
  if (std::ranges::count(built_in_look_names(), started_from) == 0) return first;
  const Look original = built_in_look(started_from);
  return !original.steps.empty() && original.steps[0].args.describe() == first.args.describe()
             ? std::nullopt
             : std::optional(first);
}

json open_draw_parameters(const json& request) {
  const LookOptions options{.look = request.at("file"),
                            .import = {.game = request.at("game"),
                                       .hour = request.at("hour"),
                                       .grading = text_if_any(request, "grading")}};
  return chosen_json(choose_look(options), options);
}

}  // namespace

Editor::Editor(EditorJob job)
    : job_(with_first_image(std::move(job))),
      workspace_(opened_folders(job_)),
      first_work_(work_on(job_.image, job_.input, job_.look)) {}

json Editor::work_on(const std::string& image, const InputOptions& input, const LookOptions& look) const {
  const ImageFile file =
      open_input(image, {is_corona_file(Path(image)) ? std::nullopt : input.layer, input.space});
  LookOptions options = look;
  options.import.lut_folders = job_.look.import.lut_folders;
  json work = chosen_json(choose_look(options, &file), options);
  work["source"] = {{"path", image},
                    {"layer", or_null(input.layer)},
                    {"space", or_null(input.space)},
                    {"corona", work["corona"]},
                    {"lights", nullptr}};
  work["bringsLook"] = is_corona_file(file) || file.signal.is_absolute();
  return work;
}

RenderJob Editor::job_for(const json& source) const {
  RenderJob job{.inputs = {source.at("path")},
                .input = {text_if_any(source, "layer"), text_if_any(source, "space")}};
  job.look.given = Look();
  job.look.backend = job_.look.backend;
  if (!is_corona_file(Path(job.inputs[0]))) return job;
  job.look.import.corona = source.at("corona");
  std::ranges::copy(light_mix_settings(source.at("lights")), std::back_inserter(job.look.import.corona));
  return job;
}

json Editor::answer(const std::string& what, const json& request) {
  using Method = json (Editor::*)(const json&);
  static const std::map<std::string, Method> methods{
      {"start", &Editor::start},     {"builtIn", &Editor::built_in}, {"open", &Editor::open},
      {"picture", &Editor::picture}, {"probe", &Editor::probe},      {"command", &Editor::command},
      {"write", &Editor::write}};
  if (methods.contains(what)) return (this->*methods.at(what))(request);
  if (what == "list") return Workspace::list(request.at("folder").get<std::string>());
  if (what == "curve") return tone_curve(look_from_json(request.at("look")));
  if (what == "points") return point_curve(request.at("type"), request.at("name"), request.at("points"));
  if (what == "drawParameters") return open_draw_parameters(request);
  if (what != "stamp") wrong_call("the editor has no '{}'", excerpt(what));
  const Path path = request.at("path").get<std::string>();
  check_within_reach(path);
  return file_stamp(path);
}

json Editor::start(const json& /*request*/) {
  json facts{{"work", first_work_},
             {"catalogue", catalogue_json()},
             {"maxUploadMib", max_upload_mib},
             {"languages", shader_language_names()}};
  for (const Path& folder : workspace_.folders()) facts["folders"].push_back(folder.string());
  for (const std::string& name : built_in_look_names())
    facts["looks"].push_back({{"name", name}, {"description", built_in_look(name).description}});
  for (const std::string& name : bake_target_names()) facts["targets"][name] = bake_target_extension(name);
  for (const auto& [below_stops, colour] : false_colours())
    facts["falseColours"].push_back({{"belowStops", below_stops}, {"colour", colour}});
  for (const Names& names : {Primaries::names(), transfer_names()}) {
    for (const std::string& name : names) facts["spaces"].push_back(name);
  }
  return facts;
}

json Editor::built_in(const json& request) {
  const std::string name = request.at("name");
  std::ignore = built_in_look(name);
  Look look = choose_look({.look = name}, &previewer_.show(job_for(request.at("source")))).look;
  if (const std::optional<Step> exposure =
          own_exposure(look_from_json(request.at("look")), request.at("startedFrom"))) {
    std::erase_if(look.steps,
                  [&](const Step& step) { return step.id == exposure->id || step.id == "exposure"; });
    look.steps.insert(look.steps.begin(), *exposure);
  }
  return look_json(look);
}

json Editor::open(const json& request) {
  const std::string path = request.at("path");
  Origin{path}.blame([&] { check_within_reach(path); });
  const std::string extension = lower_case(Path(path).extension().string());
  if (std::ranges::count(words(".cube .3dl .clf .ctf .spi1d .spi3d"), extension) > 0) {
    FileAssets().lut(path, "auto", 0);
    return {{"kind", "lut"}};
  }
  if (is_draw_parameters(path)) return {{"kind", "drawParameters"}};
  if (extension != ".toml" && (has_image_extension(path) || !is_importable(path))) {
    json work = work_on(path, {}, {});
    previewer_.show(job_for(work["source"]));
    return {{"kind", "image"}, {"work", work}};
  }
  // A dropped file has lost its folder, so what it names is looked for in the first that was opened.
  const Path home = workspace_.is_upload(path) ? workspace_.folders()[0] : Path(path).parent_path();
  LookOptions options{.look = path, .import = {.lut_folders = job_.look.import.lut_folders}};
  options.import.lut_folders.push_back(home.string());
  if (extension == ".toml") options.given = read_look_file(path, home);
  ChosenLook chosen = choose_look(options);
  chosen.name = path;
  for (const std::string& file : chosen.look.files()) Origin{file}.blame([&] { check_within_reach(file); });
  return {{"kind", "look"}, {"work", chosen_json(chosen, options)}};
}

json Editor::picture(const json& request) {
  const RenderJob job = job_for(request.at("source"));
  const std::string stamp = file_stamp(job.inputs[0]);
  json facts = describe_picture(previewer_.show(job), job.look.import);
  facts.update({{"stamp", stamp}, {"isUpload", workspace_.is_upload(job.inputs[0])}});
  return facts;
}

std::pair<Image, json> Editor::view(const json& request) {
  previewer_.show(job_for(request.at("source")));
  const View view = previewer_.view(
      look_from_json(request.at("look")),
      {request.at("scale"), request.at("isDraft"), request.at("inStops"), request.at("region")});
  json sliders = json::object();
  for (const auto& [name, range] : view.slider_ranges) sliders[name] = {range.low, range.high};
  return {view.rgba,
          {{"left", view.left},
           {"top", view.top},
           {"width", view.rgba.extent.width},
           {"height", view.rgba.extent.height},
           {"scaled", {view.scaled.width, view.scaled.height}},
           {"full", {view.full.width, view.full.height}},
           {"sliders", sliders},
           {"notes", view.notes}}};
}

json Editor::probe(const json& request) {
  previewer_.show(job_for(request.at("source")));
  json steps;
  for (const auto& [id, value, signal] :
       previewer_.probe(look_from_json(request.at("look")), request.at("across"), request.at("down")))
    steps.push_back({{"id", id}, {"value", value}, {"signal", signal}});
  return steps;
}

json Editor::command(const json& request) {
  const RenderJob job = job_for(request.at("source"));
  Names words{"tonemill", "render", job.inputs[0]};
  if (job.input.layer) words.push_back("--layer=" + *job.input.layer);
  if (job.input.space) words.push_back("--input-space=" + *job.input.space);
  for (const std::string& setting : job.look.import.corona) words.insert(words.end(), {"--corona", setting});
  std::ranges::copy(look_as_options(look_from_json(request.at("look"))), std::back_inserter(words));
  words.insert(words.end(), {"-o", "./" + Path(job.inputs[0]).stem().string() + "-graded.png"});
  return shell_words(words);
}

json Editor::write(const json& request) {
  const Path path = request.at("path").get<std::string>();
  const std::string kind = request.at("kind");
  Origin{path.string()}.blame([&] { check_within_reach(path); });
  if (exists(path) && !request.value("replace", false)) return {{"exists", true}};
  RenderJob job = job_for(request.at("source"));
  protect_inputs(path, job.inputs);
  Look look = look_from_json(request.at("look"));
  if (kind == "look") look = workspace_.with_uploads_kept(look, path.parent_path());
  const LookOptions options{.given = look};
  const PointwiseOptions pointwise{.skip_spatial = true};
  if (kind == "look") return {{"notes", export_look(options, {}, path)}};
  if (kind == "lut")
    return {
        {"notes",
         bake({.look = options, .target = request.at("target"), .output = path, .pointwise = pointwise})}};
  if (kind == "shader")
    return {
        {"notes",
         write_shader(
             {.look = options, .language = request.at("language"), .output = path, .pointwise = pointwise})}};
  job.look.given = look;
  job.output = path;
  return {{"notes", render(job)}};
}

}  // namespace tonemill
