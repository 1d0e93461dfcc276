#include "protocol/editor.h"

#include <algorithm>
#include <map>

#include "core/process.h"
#include "formats/corona/elements.h"
#include "jobs/export/bake.h"
#include "jobs/export/look_files.h"
#include "jobs/export/shader.h"
#include "jobs/sequence/clips.h"
#include "look/false_colour.h"
#include "look/look_file.h"
#include "products/corona/corona.h"
#include "products/fromsoft/fromsoft.h"
#include "protocol/look_json.h"
#include "protocol/panels.h"
#include "protocol/test_card.h"
#include "protocol/wording.h"

namespace tonemill {
namespace {

using nlohmann::json;

std::optional<std::string> text_if_any(const json& object, const char* key) {
  return object.contains(key) && object[key].is_string() ? std::optional(object[key].get<std::string>())
                                                         : std::nullopt;
}

template <class Thing>
json or_null(const std::optional<Thing>& thing) {
  return thing ? json(*thing) : json();
}

Path real_folder_of(const Path& file) {
  std::error_code ignored;
  return real_path(file, ignored).parent_path();
}

/// The page gets whole paths, so that they mean the same wherever they are pasted.
EditorJob with_first_image(EditorJob job) {
  if (!job.image.empty())
    job.image =
        absolute_path(Listing::of({job.image}).clips(Numbered::when_padded).at(0).files[0].path).string();
  return job;
}

Names files_of_typed_stages(const EditorJob& job, const ImageFile* image) {
  if (job.look.stage.empty()) return {};
  LookOptions options{.look = job.look.look, .import = job.look.import};
  Look base = job.look.look ? choose_look(options, {}, image).look : Look();
  for (Step& step : base.steps)
    step.enabled = false;  // They are there only for `before` and `after` to name.
  base.output = Look().output;
  return choose_look({.given = given(base), .stage = job.look.stage}).look.files();
}

/// Those of the files that were named when the editor was started, and no folder that a look points to.
std::vector<Path> opened_folders(const EditorJob& job) {
  std::optional<ImageFile> image;
  std::vector<Path> folders{"."};
  if (!job.image.empty()) {
    image = open_image(job.image);
    folders = {Path(job.image).parent_path(), real_folder_of(job.image)};
  }
  const ImportOptions& import = job.look.import;
  Names files = import.corona;
  const char* ocio_config = std::getenv("OCIO");
  files.insert(files.end(), {job.look.look.value_or(""), import.grading.value_or(""),
                             ocio_config != nullptr ? ocio_config : ""});
  append(files, files_of_typed_stages(job, image ? &*image : nullptr));
  for (const std::string& file : files) {
    std::error_code missing;
    if (std::filesystem::exists(file, missing)) folders.push_back(real_folder_of(file));
  }
  for (const Names& named : {job.folders, import.lut_dir})
    folders.insert(folders.end(), named.begin(), named.end());
  return folders;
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
  json result{{"look", look_json(chosen.look)},
              {"name", chosen.name},
              {"notes", worded_for_page(chosen.notes)},
              {"game", nullptr}};
  const Conf* conf = corona_settings_of(chosen);
  result["corona"] = conf != nullptr ? light_settings(*conf) : Names();
  if (options.import.game) {
    result["game"] = {{"file", absolute_path(*options.look).string()},
                      {"game", *options.import.game},
                      {"hour", options.import.hour.value_or(12)},
                      {"grading", or_null(options.import.grading)}};
  }
  return result;
}

json open_draw_parameters(const json& request, const InputFiles& files) {
  const LookOptions options{.look = request.at("file"),
                            .import = {.game = request.at("game"),
                                       .hour = request.at("hour"),
                                       .grading = text_if_any(request, "grading")}};
  return chosen_json(choose_look(options, files), options);
}

/// Every LUT, shader and curve of the editor's is for the picture in hand.
PointwiseOptions pointwise_for(const Scene& scene) {
  return {.skip_spatial = true, .peak_nits = scene.peak_nits};
}

bool asks_to_overwrite(const Error& error) {
  return std::ranges::any_of(error.message().remedies,
                             [](const Remedy& remedy) { return remedy.option.name == "overwrite"; });
}

}  // namespace

Editor::Editor(EditorJob job)
    : job_(with_first_image(std::move(job))),
      workspace_(opened_folders(job_)),
      session_(job_.session, workspace_.reach()),
      previewer_(job_.session, workspace_.reach()),
      first_work_(
          work_on(job_.image.empty() ? write_test_card(workspace_) : job_.image, job_.input, job_.look)) {}

json Editor::work_on(const std::string& image, const InputOptions& input, const LookOptions& look) const {
  InputOptions whole = input;
  if (is_corona_file(files().admit(image))) whole.layer.reset();
  const ImageFile file = open_input(image, whole, files());
  LookOptions options = look;
  options.import.lut_dir = job_.look.import.lut_dir;
  json work = chosen_json(choose_look(options, files(), &file), options);
  work["source"] = {{"path", image},
                    {"layer", or_null(input.layer)},
                    {"space", or_null(input.input_space)},
                    {"whiteNits", or_null(input.white_nits)},
                    {"wraps", input.wrap},
                    {"atSeconds", or_null(input.at)},
                    {"corona", work["corona"]},
                    {"lights", nullptr}};
  work["bringsLook"] =
      !names_a_look(options) && ask_products(&Product::own_look, &file, options.import, files()).has_value();
  return work;
}

RenderOptions Editor::options_for(const json& source) const {
  RenderOptions options{.input = {text_if_any(source, "layer"), text_if_any(source, "space")},
                        .look = {.given = given({})}};
  if (const json white = source.value("whiteNits", json()); !white.is_null())
    options.input.white_nits = white;
  if (const json at = source.value("atSeconds", json()); !at.is_null()) options.input.at = at;
  options.input.wrap = source.value("wraps", false);
  if (!is_corona_file(files().admit(source.at("path").get<std::string>()))) return options;
  options.look.import.corona = source.at("corona");
  append(options.look.import.corona, light_mix_settings(source.at("lights")));
  return options;
}

const Scene& Editor::show(const json& source) {
  return previewer_.show(source.at("path"), options_for(source));
}

json Editor::answer(const std::string& what, const json& request) {
  using Method = json (Editor::*)(const json&);
  static const std::map<std::string, Method> methods{
      {"start", &Editor::start},     {"builtIn", &Editor::built_in}, {"open", &Editor::open},
      {"picture", &Editor::picture}, {"probe", &Editor::probe},      {"command", &Editor::command},
      {"curve", &Editor::curve},     {"write", &Editor::write},      {"pick", &Editor::pick}};
  if (methods.contains(what)) return (this->*methods.at(what))(request);
  if (what == "list") return workspace_.list(request.at("folder").get<std::string>());
  if (what == "addStage") return with_stage_added(request);
  if (what == "parameters") return parameters_with_declared(request);
  if (what == "lookRevision") return previewer_.look_revision();
  if (what == "points") return point_curve(request.at("type"), request.at("name"), request.at("points"));
  if (what == "drawParameters") return open_draw_parameters(request, files());
  if (what != "stamp") wrong_call("the editor has no '{}'", excerpt(what));
  const Path path = request.at("path").get<std::string>();
  workspace_.reach().check(path);
  return file_stamp(path);
}

json Editor::start(const json& /*request*/) {
  json facts{{"work", first_work_},
             {"hasImage", !job_.image.empty()},
             {"catalogue", catalogue_json()},
             {"maxUploadMib", max_upload_mib},
             {"separator", std::string{static_cast<char>(Path::preferred_separator)}},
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
  const Gallery::Offer offer =
      gallery_.offer(request.at("name"), look_from_json(request.at("look")), request.at("startedFrom"));
  return {{"look", look_json(offer.look)}, {"stops", offer.stops}};
}

json Editor::open(const json& request) {
  const std::string path = request.at("path");
  workspace_.reach().check(path);
  const std::string extension = lower_case(Path(path).extension().string());
  if (std::ranges::count(words(".cube .3dl .clf .ctf .spi1d .spi3d"), extension) > 0) {
    FileAssets(files()).lut(path, "auto", 0);
    return {{"kind", "lut"}};
  }
  if (holds_draw_parameters(path, files().start(path))) return {{"kind", "drawParameters"}};
  const bool is_look =
      extension == ".toml" || (!image_format_of_name(path) && product_of_settings(path, files()) != nullptr);
  if (is_look) return {{"kind", "look"}, {"work", open_look(path)}};
  json work = work_on(path, {}, {});
  show(work["source"]);
  return {{"kind", "image"}, {"work", work}};
}

json Editor::open_look(const std::string& path) const {
  // A dropped file has lost its folder, so what it names is looked for in the first that was opened.
  const Path home = workspace_.is_upload(path) ? workspace_.folders()[0] : Path(path).parent_path();
  LookOptions options{.look = path, .import = {.lut_dir = job_.look.import.lut_dir}};
  options.import.lut_dir.push_back(home.string());
  if (product_of_settings(path, files()) == nullptr)
    options.given = given(parse_look(files().bytes(path, max_look_file_mib), path, home));
  ChosenLook chosen = choose_look(options, files());
  chosen.name = path;
  for (const std::string& file : chosen.look.files()) workspace_.reach().check(file);
  return chosen_json(chosen, options);
}

json Editor::picture(const json& request) {
  const json& source = request.at("source");
  const std::string path = source.at("path");
  const RenderOptions options = options_for(source);
  const std::string stamp = file_stamp(path);
  json facts = describe_picture(previewer_.show(path, options).file, options.look.import, files());
  facts.update({{"stamp", stamp}, {"isUpload", workspace_.is_upload(path)}});
  return facts;
}

json Editor::curve(const json& request) {
  return tone_curve(look_from_json(request.at("look")), pointwise_for(show(request.at("source"))), files());
}

std::pair<Image, json> Editor::view(const json& request) {
  show(request.at("source"));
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
           {"notes", worded_for_page(view.notes)}}};
}

json Editor::probe(const json& request) {
  show(request.at("source"));
  json steps;
  for (const auto& [id, value, signal] :
       previewer_.probe(look_from_json(request.at("look")), request.at("across"), request.at("down")))
    steps.push_back({{"id", id}, {"value", value}, {"signal", signal}});
  return steps;
}

json Editor::pick(const json& request) {
  show(request.at("source"));
  return previewer_.pick(look_from_json(request.at("look")), request.at("id"), request.at("across"),
                         request.at("down"));
}

json Editor::command(const json& request) {
  const std::string path = request.at("source").at("path");
  const RenderOptions options = options_for(request.at("source"));
  const InputOptions& input = options.input;
  Names words{"tonemill", "render", path};
  if (input.layer) words.push_back("--layer=" + *input.layer);
  if (input.input_space) words.push_back("--input-space=" + *input.input_space);
  if (input.white_nits) words.push_back("--white-nits=" + to_text(*input.white_nits));
  if (input.wrap) words.emplace_back("--wrap");
  for (const std::string& setting : options.look.import.corona) append(words, {"--corona", setting});
  append(words, look_as_options(look_from_json(request.at("look"))));
  append(words,
         {"-o", "./" + Path(path).stem().string() + (is_video_file(path) ? "-graded.mp4" : "-graded.png")});
  return shell_words(words);
}

Notes Editor::write_file(const json& request, const Path& path, bool overwrite) {
  const json& source = request.at("source");
  const std::string image = source.at("path");
  const std::string kind = request.at("kind");
  const InputFiles read = files();
  read.admit(image);
  const Look look = look_from_json(request.at("look"));
  if (kind == "look") {
    const LookOptions kept{.given = given(workspace_.with_uploads_kept(look, path.parent_path()))};
    return export_look({.look = kept, .output = path, .overwrite = overwrite}, read);
  }
  RenderOptions options = options_for(source);
  options.look.given = given(look);
  if (kind == "picture")
    return render_picture({{image}, options, read}, {path}, OutputFiles(read, overwrite)).notes;

  const LookOptions alone{.given = options.look.given};
  const PointwiseOptions pointwise = pointwise_for(show(source));
  if (kind == "lut")
    return bake({.look = alone,
                 .target = request.at("target"),
                 .output = path,
                 .pointwise = pointwise,
                 .overwrite = overwrite},
                read);
  return write_shader({.look = alone,
                       .language = request.at("language"),
                       .output = path,
                       .pointwise = pointwise,
                       .overwrite = overwrite},
                      read);
}

json Editor::write(const json& request) {
  const Path path = request.at("path").get<std::string>();
  const bool overwrite = request.value("replace", false);
  workspace_.reach().check(path);
  if (exists(path) && !overwrite) return {{"inTheWay", path.filename().string() + " is there already."}};
  try {
    Notes notes;
    session_.run([&] { notes = write_file(request, path, overwrite); });
    return {{"notes", worded_for_page(notes)}};
  } catch (const Error& error) {
    if (!asks_to_overwrite(error)) throw;
    return {{"inTheWay", worded_for_page(error.message())}};  // A table beside a shader, say.
  }
}

}  // namespace tonemill
