#include "protocol/opening.h"

#include "engine/file_assets.h"
#include "formats/corona/elements.h"
#include "formats/fromsoft/dcx.h"
#include "formats/fromsoft/tpf.h"
#include "look/lights.h"
#include "look/look_file.h"
#include "products/fromsoft/fromsoft.h"
#include "protocol/look_data.h"
#include "protocol/regrade.h"
#include "protocol/wording.h"

namespace tonemill::page {
namespace {

/// Its name, if it is a file's.
std::string title_of(const std::string& name) {
  std::error_code missing;
  return is_regular_file(Path(name), missing) ? Path(name).filename().string() : name;
}

bool is_table_in_a_picture(const Path& path, const InputFiles& files) {
  constexpr std::uintmax_t largest_bytes = 8 << 20;
  if (file_size(path) > largest_bytes) return false;
  try {
    FileAssets(files).lut(path.string(), "auto", 0);
    return true;
  } catch (const Error&) {
    return false;
  }
}

/// The games' own order, lowest first.
int bank_of(const std::string& path) {
  const std::string name = lower_case(Path(path).filename().string());
  if (name.starts_with("default")) return 0;
  if (name.starts_with("mapbase")) return 1;
  return name.starts_with("mapoverride") || name.starts_with("m00_") ? 3 : 2;
}

bool is_coronas_exposure(const Step& step) {
  return step.stage->role == Role::exposure && step.stage->type.starts_with("corona.") && step.enabled &&
         (step.stage->type != "corona.simple_exposure" || step.args.number("stops") != 0);
}

void put_reading_into(Look& look, const InputOptions& input, const Path& file) {
  if (input.layer) look.input.set("layer", *input.layer);
  const auto own = [&]() -> Arguments& {
    return look.pictures.emplace("*" + file.extension().string(), picture_parameters()).first->second;
  };
  if (input.input_space) own().set("space", *input.input_space);
  if (input.white_nits) own().set("white_nits", *input.white_nits);
  if (input.wrap) own().set("wrap", true);
}

}  // namespace

Opener::Kind Opener::kind_of(const std::string& path) const {
  workspace_.reach().check(path);
  if (is_directory(Path(path))) return Kind::folder;
  const std::string extension = lower_case(Path(path).extension().string());
  const auto is_among = [&](const char* extensions) {
    return std::ranges::count(words(extensions), extension) > 0;
  };
  if (is_among(".cube .3dl .clf .ctf .spi1d .spi3d")) return Kind::lut;
  if (is_among(".toml .ocio")) return Kind::look;
  if (is_among(".png .dds") && is_table_in_a_picture(path, files_)) return Kind::lut;
  if (image_format_of_name(path)) return Kind::picture;
  const std::string start = files_.start(path);
  if (start.starts_with(tpf_signature)) return Kind::grading;
  if (holds_draw_parameters(path, start))
    return Origin{path}.blame([&] { return read_game_file(path); }).starts_with(tpf_signature)
               ? Kind::grading
               : Kind::draw_parameters;
  return product_of_settings(path, files_) != nullptr ? Kind::look : Kind::picture;
}

ImportOptions Opener::import_options() const {
  return {.lut_dir = work_.lut_folders, .skip_missing = work_.skips_missing};
}

std::optional<ImageFile> Opener::coronas_image() const {
  if (work_.path.empty() || !is_corona_file(files_.admit(work_.path))) return std::nullopt;
  return open_input(work_.path, {}, files_);
}

ChosenLook Opener::own_look_of(const std::string& path) const {
  const Look look = look_from(work_.look);
  InputOptions input = with_settings_of_look({}, path, {.given = given(look)}, files_);
  const Path place = files_.admit(path);
  if (look.input.has("layer") && !is_corona_file(place) && layer_names_of(place).size() > 1)
    input.layer = look.input.text("layer");
  const ImageFile file = open_input(path, input, files_);
  ChosenLook chosen = choose_look({.import = import_options()}, files_, &file);
  chosen.name = title_of(chosen.name);
  return chosen;
}

Look Opener::look_for(const std::string& path) const {
  const Look look = look_from(work_.look);
  return work_.follows_file && path != work_.path
             ? regraded(look, look_from(work_.base), own_look_of(path).look)
             : look;
}

void Opener::start_from(const ChosenLook& chosen, const Look& graded) {
  for (const std::string& file : graded.files()) workspace_.reach().check(file);
  work_.look = data_of(graded);
  work_.base = data_of(chosen.look);
  work_.name = title_of(chosen.name);
  append(opened_.remarks, remarks_of(chosen.notes));
}

void Opener::show(const std::string& path, const std::string& folder) {
  if (work_.follows_file) {
    const ChosenLook own = own_look_of(path);
    start_from(own, regraded(look_from(work_.look), look_from(work_.base), own.look));
  }
  // The work on the folder before stays as it was kept.
  if (folder != work_.folder) work_.id = new_secret();
  work_.folder = folder;
  work_.path = path;
  work_.at_seconds.reset();
}

Opened Opener::first(const std::string& image, const InputOptions& input, const LookOptions& options) && {
  work_.id = new_secret();
  work_.lut_folders = options.import.lut_dir;
  work_.skips_missing = options.import.skip_missing;
  work_.follows_file = !names_a_look(options) && options.import.corona.empty();
  std::optional<ImageFile> file;
  if (!image.empty()) {
    const std::string whole = absolute_path(image).lexically_normal().string();
    const bool is_one = is_regular_file(Path(whole));
    work_.folder = is_one || !Path(whole).has_filename() ? Path(whole).parent_path().string() : whole;
    const std::vector<StripPicture> pictures =
        is_one ? std::vector(1, StripPicture{whole}) : pictures_of(work_.folder, workspace_.reach());
    if (pictures.empty()) fail("{}: the folder holds no images", image);
    work_.path = std::ranges::min(pictures, {}, &StripPicture::path).path;
    work_.at_seconds = input.at;
    InputOptions reading = input;
    if (is_corona_file(files_.admit(work_.path))) reading.layer.reset();
    file = open_input(work_.path, reading, files_);
  }
  const ImageFile* shown = file ? &*file : nullptr;
  ChosenLook base = choose_look(
      {.look = options.look, .import = options.import, .stage = options.look ? Names() : options.stage},
      files_, shown);
  Look look = choose_look(options, files_, shown).look;
  put_reading_into(look, input, work_.path);
  std::error_code missing;
  if (is_regular_file(Path(options.look.value_or("")), missing))
    work_.origin = absolute_path(*options.look).string();
  if (!work_.origin.empty() || (!options.look && !options.stage.empty()))
    base.look = base_of_saved(base.look);
  start_from(base, look);
  return opened_;
}

void Opener::open_look(const std::string& path) {
  // A dropped file has lost its folder, so what it names is looked for beside the picture.
  const Path home =
      (workspace_.is_upload(path) && !work_.path.empty() ? Path(work_.path) : Path(path)).parent_path();
  LookOptions options{.look = path, .import = import_options()};
  options.import.lut_dir.push_back(home.string());
  const bool is_ours = lower_case(Path(path).extension().string()) == ".toml";
  if (is_ours) options.given = given(parse_look(files_.bytes(path, max_look_file_mib), path, home));
  const std::optional<ImageFile> image = coronas_image();
  ChosenLook chosen = choose_look(options, files_, image ? &*image : nullptr);
  chosen.name = path;
  Look look = chosen.look;
  if (is_ours) {
    chosen.look = base_of_saved(look);
  } else {
    const std::optional<std::string> own_layer =
        look.input.has("layer") ? std::optional(look.input.text("layer")) : std::nullopt;
    const Arguments with_own_lights = look.input;
    const bool has_own_lights =
        image && lights_of(look.input) != lights_of(own_look_of(work_.path).look.input);
    carry_reading(look_from(work_.look), look_from(work_.base), look);
    if (has_own_lights) set_lights(look.input, lights_of(with_own_lights));
    if (own_layer) look.input.set("layer", *own_layer);
  }
  start_from(chosen, look);
  work_.origin = path;
  work_.follows_file = false;
  work_.is_saved = is_ours;
}

void Opener::open_draw_parameters(Names paths, const OpenRequest& request) {
  std::ranges::stable_sort(paths, {}, bank_of);
  const ChosenLook chosen =
      import_settings(paths, {.game = request.game, .value_id = request.value_id}, files_);
  Look look = chosen.look;
  carry_reading(look_from(work_.look), look_from(work_.base), look);
  start_from({chosen.look, paths.back(), chosen.notes}, look);
  opened_.remarks.erase(opened_.remarks.end() -
                        std::ssize(chosen.notes));  // The page shows that hour's values itself.
  work_.origin = paths.back();
  work_.follows_file = false;
}

void Opener::add_table(const std::string& path, Kind kind) {
  Look look = look_from(work_.look);
  const bool is_games = std::ranges::count(look.steps, "fromsoft.grade", &Step::id) > 0;
  if (kind == Kind::grading) {
    if (!is_games)
      fail("{}: it holds a game's grading strips; open the game's draw parameters, or choose its look, first",
           title_of(path));
    look = choose_look({.given = given(look), .import = {.grading = path}}, files_).look;
  } else if (is_games && has_image_extension(path) &&
             open_image(files_.admit(path)).display == strip_extent) {
    look.arguments_of("fromsoft.grade").set("file", path);
  } else {
    FileAssets(files_).lut(path, "auto", 0);
    look.add_from_text("lut", {}, Placing::by_role).args.set("file", path);
  }
  work_.look = data_of(look);
  work_.is_saved = false;
}

Opened Opener::open(const OpenRequest& request) && {
  if (request.layer) work_.look.input.values["layer"] = *request.layer;
  if (request.stays_in_folder) {
    show(request.paths.at(0), work_.folder);
    return opened_;
  }
  std::map<Kind, Names> by_kind;
  for (const std::string& path : request.paths) by_kind[kind_of(path)].push_back(path);
  if (by_kind.contains(Kind::draw_parameters) && !request.game) return {.needs_game = true};

  if (by_kind.contains(Kind::picture)) {
    const std::string first = std::ranges::min(by_kind[Kind::picture]);
    // A file that cannot be read changes nothing.
    if (!work_.follows_file) std::ignore = own_look_of(first);
    show(first, Path(first).parent_path().string());
  } else if (by_kind.contains(Kind::folder)) {
    const std::string& folder = by_kind[Kind::folder][0];
    const std::vector<StripPicture> pictures = pictures_of(folder, workspace_.reach());
    if (pictures.empty()) fail("{}: the folder holds no pictures", folder);
    show(std::ranges::min(pictures, {}, &StripPicture::path).path, folder);
  }
  for (const std::string& path : by_kind[Kind::look]) open_look(path);
  if (by_kind.contains(Kind::draw_parameters)) open_draw_parameters(by_kind[Kind::draw_parameters], request);
  for (const Kind kind : {Kind::grading, Kind::lut}) {
    for (const std::string& path : by_kind[kind]) add_table(path, kind);
  }
  if (!by_kind[Kind::grading].empty())
    std::erase_if(opened_.remarks, [](const Remark& remark) {
      return std::ranges::count(remark.cures, "grading", &Cure::option) > 0;
    });
  return opened_;
}

Opened Opener::choose(const std::string& name, bool drops_grade) && {
  work_.follows_file = name == default_look;
  const ChosenLook chosen =
      work_.follows_file ? own_look_of(work_.path) : ChosenLook{built_in_for_showing(name), name};
  Look look = look_from(work_.look);
  Look base = look_from(work_.base);
  // A Corona render's own exposure suits any tone mapper.
  if (!work_.follows_file) std::erase_if(base.steps, is_coronas_exposure);
  Look graded = drops_grade ? chosen.look : regraded(look, base, chosen.look);
  graded.pictures = look.pictures;
  start_from(chosen, graded);
  work_.is_saved = false;
  return opened_;
}

}  // namespace tonemill::page
