#include "products/fromsoft/fromsoft.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <any>
#include <map>
#include <set>

#include "formats/fromsoft/dcx.h"
#include "formats/fromsoft/gparam_layout.h"
#include "formats/fromsoft/tpf.h"
#include "products/fromsoft/export.h"
#include "products/fromsoft/strip_part.h"
#include "products/look_choice.h"

namespace tonemill {
namespace {

/// m11_01, from the last file that is named like m11_01_0000.gparam. Weather files are all m00.
std::string map_of(const Names& paths) {
  std::string map;
  for (const std::string& path : paths) {
    const std::string start = lower_case(Path(path).filename().string()).substr(0, 6);
    std::string shape = start;
    std::ranges::replace_if(
        shape, [](char letter) { return letter >= '0' && letter <= '9'; }, '0');
    if (shape == "m00_00" && !start.starts_with("m00")) map = start;
  }
  return map;
}

std::vector<Bank> read_banks(const Names& paths, const ImportOptions& options, const InputFiles& files) {
  const std::vector<double>& weights = options.weights;
  if (!weights.empty() && weights.size() != paths.size())
    wrong_option({"weights"}, "it needs one number for each file");
  std::vector<Bank> banks;
  for (const std::string& path : paths) {
    const double weight = weights.empty() ? 1 : weights[banks.size()];
    if (!(weight >= 0)) wrong_call("a weight cannot be {}", weight);
    const std::string bytes = files.bytes(path, max_game_file_mib);
    banks.push_back({Origin{path}.blame([&] { return parse_gparam(unwrap_dcx(bytes)); }), weight,
                     options.value_id.value_or(0)});
  }
  return banks;
}

/// Lists them where there is a choice, and refuses one that no file has.
Notes notes_on_value_ids(const Names& paths, const std::vector<Bank>& banks, std::optional<int> chosen) {
  Notes notes;
  std::set<std::int32_t> all;
  for (std::size_t i = 0; i < banks.size(); ++i) {
    const std::vector<std::int32_t> ids = value_ids_of(banks[i].file);
    all.insert(ids.begin(), ids.end());
    if (chosen || ids.empty() || ids == std::vector{0}) continue;
    notes.push_back(
        {Note::Kind::look,
         {fmt::format(
              "{} has the value IDs {}; {}", paths[i], fmt::join(ids, ", "),
              std::ranges::count(ids, 0) > 0 ? "0 was taken" : "as none is 0, none of its values was taken"),
          {{"pick one with", {"value_id"}}}}});
    for (const std::int32_t id : ids) notes.back().message.choices.push_back(std::to_string(id));
  }
  if (chosen && !all.contains(*chosen))
    wrong_option({"value_id", std::to_string(*chosen)},
                 fmt::format("the value IDs are {}", fmt::join(all, ", ")));
  return notes;
}

Game game_named(const std::string& name) {
  return static_cast<Game>(index_of_option("game", name, game_names()));
}

/// As one of the game's own values.
void set_all_day(Step& step, const std::string& key, const Setting& value) {
  step.args.set(key, value);
  if (!step.day.empty()) step.day[key] = {{0, value}};
}

ChosenLook import_gparams(const Names& paths, const ImageFile* /*image*/, const ImportOptions& options,
                          const InputFiles& files) {
  const std::vector<Bank> banks = read_banks(paths, options, files);
  if (!options.game) {
    throw Error(Error::Kind::wrong_call, Message{"the games read draw parameters differently",
                                                 {{"say which with", {"game", game_names()[0]}},
                                                  {"with", {"game", game_names()[1]}}}});
  }
  const Game game = game_named(*options.game);
  check_option_range("hour", options.hour, 0, 24);
  const double hour = options.hour.value_or(12);
  const Notes on_ids = notes_on_value_ids(paths, banks, options.value_id);

  Imported imported = import_draw_parameters(game, banks, hour);
  const std::string title = game_names()[static_cast<int>(game)];
  imported.look.description = title + ", from its draw parameters";
  imported.notes[0] = fmt::format("{} at hour {}: {}", title, hour, imported.notes[0]);
  ChosenLook chosen{imported.look, paths[0], notes_of(Note::Kind::look, imported.notes), game};
  append(chosen.notes, on_ids);
  if (options.value_id)
    set_all_day(chosen.look.step("fromsoft.curve"), "value_id", static_cast<double>(*options.value_id));

  Step& grade = chosen.look.step("fromsoft.grade");
  if (const std::string map = map_of(paths); !map.empty()) set_all_day(grade, "map", map);
  if (!options.grading && grade.as_imported(hour).args.integer("lut_id") >= 0) {
    chosen.notes.push_back(
        {Note::Kind::look,
         {"the grading cube is an identity", {{"give it the map's package with", {"grading"}}}}});
  }
  return chosen;
}

const Step* step_of_type(const Look& look, const std::string& type) {
  const auto found =
      std::ranges::find_if(look.steps, [&](const Step& step) { return step.stage->type == type; });
  return found != look.steps.end() ? &*found : nullptr;
}

void apply_game_options(ChosenLook& chosen, const ImageFile* /*image*/, const ImportOptions& options) {
  Look& look = chosen.look;
  const bool is_imported_now = std::any_cast<Game>(&chosen.settings) != nullptr;
  const bool is_games = step_of_type(look, "fromsoft.curve") != nullptr;
  const std::map<std::string, bool> is_idle{{"game", options.game && !is_games},
                                            {"hour", options.hour && !look.input.has("hour")},
                                            {"grading", options.grading && !is_games},
                                            {"value_id", options.value_id && !is_imported_now},
                                            {"weights", !options.weights.empty() && !is_imported_now}};
  for (const auto& [name, idle] : is_idle) {
    if (idle) wrong_option({name}, "it is for draw parameters, and the look is not from a GPARAM file");
  }
  check_option_range("hour", options.hour, 0, 24);
  if (options.hour) look.input.set("hour", *options.hour);
  if (options.grading) set_all_day(look.step("fromsoft.grade"), "file", *options.grading);
  if (!options.screenshot) return;

  if (!is_games) wrong_option({"screenshot"}, "it is for the look of Sekiro or Elden Ring");
  look.input.set("screenshot", true);
  look.output.unset("depth");
  for (Step& step : look.steps) {
    if (is_games_step(step) && step.day.empty()) step.record_day();
  }
}

/// Elden Ring has its matrix before its curve.
Game game_of(const Look& look) {
  const Step* matrix = step_of_type(look, "fromsoft.matrix");
  return matrix != nullptr && matrix < step_of_type(look, "fromsoft.curve") ? Game::elden_ring : Game::sekiro;
}

ExportedLook export_gparam(const LookOptions& typed, const std::optional<std::string>& base,
                           const Path& output, const InputFiles& files) {
  if (!base) wrong_call({"name the game's file with", {"base"}}, "draw parameters are written into a copy");
  const ImportOptions& asked = typed.import;
  check_option_range("hour", asked.hour, 0, 24);
  LookOptions options = typed;
  options.import.hour.reset();
  std::error_code missing;
  const Path name = options.look.value_or("");
  if (!is_regular_file(name, missing) || product_of_settings(name, files) == nullptr)
    options.import.value_id.reset();
  const Look look = choose_look(options, files).look;
  const Step* curve = step_of_type(look, "fromsoft.curve");
  if (curve == nullptr) wrong_call("only a look of Sekiro or Elden Ring can be written as draw parameters");

  const std::string wrapped = files.bytes(*base, max_game_file_mib);
  return Origin{*base}.blame([&] {
    const std::string bytes = unwrap_dcx(wrapped);
    const bool is_xml = is_gparam(bytes) && !bytes.starts_with(gparam_signature);
    if (is_xml != (lower_case(output.extension().string()) == ".xml"))
      wrong_call("the copy keeps its form, so its name must {}end in .xml", is_xml ? "" : "not ");
    const Mod mod = modded_gparam(
        bytes, look,
        {asked.game ? game_named(*asked.game) : game_of(look),
         asked.value_id.value_or(curve->args.has("value_id") ? curve->args.integer("value_id") : 0),
         asked.hour});
    return ExportedLook{mod.bytes == bytes ? wrapped : wrapped_like(wrapped, mod.bytes),
                        notes_of(Note::Kind::look, mod.notes), look.files()};
  });
}

Facts describe_gparam(const Gparam& gparam) {
  Facts facts{{"format", "GPARAM"},
              {"axis_offset_hours", gparam.has_day_axis ? gparam.axis_offset_hours : 0},
              {"value_ids", value_ids_of(gparam)},
              {"groups", Facts::object()}};
  for (const Gparam::Group& group : gparam.groups) {
    if (!is_post_processing(group)) continue;
    for (const Gparam::Field& field : group.fields) {
      Facts& rows = facts["groups"][group.key][field.key] = Facts::array();
      for (const Gparam::Row& row : field.rows) {
        Facts value = Facts::array();
        for (const double number : row.value) value.push_back(shortest(number));
        rows.push_back(
            {{"id", row.id}, {"time", shortest(row.time)}, {"value", value.size() == 1 ? value[0] : value}});
      }
    }
  }
  return facts;
}

Facts describe_package(const std::vector<Texture>& textures) {
  Facts facts{{"format", "TPF"}, {"textures", names_of(textures)}, {"strips", Facts::object()}};
  for (const Texture& texture : textures) {
    if (const std::optional<int> id = lut_id_of(texture.name))
      facts["strips"][texture.name] = fmt::format("LUT {}", *id);
  }
  return facts;
}

std::optional<Facts> describe_game_file(const Path& path, const InputFiles& files) {
  const std::string start = files.start(path);
  if (!holds_draw_parameters(path, start) && !start.starts_with(tpf_signature)) return std::nullopt;
  return Origin{path.string()}.blame([&] {
    const std::string bytes = read_game_file(path);
    return bytes.starts_with(tpf_signature) ? describe_package(parse_tpf(bytes))
                                            : describe_gparam(parse_gparam(bytes));
  });
}

}  // namespace

bool holds_draw_parameters(const Path& /*path*/, const std::string& start) {
  return start.starts_with(dcx_signature) || is_gparam(start.substr(0, 1024));
}

Product fromsoft_product() {
  return {.holds_settings = holds_draw_parameters,
          .import = import_gparams,
          .apply_options = apply_game_options,
          .export_extensions = {".gparam", ".dcx", ".xml"},
          .export_look = export_gparam,
          .describe_file = describe_game_file,
          .lut_targets = {{.name = "fromsoft",
                           .extension = ".png",
                           .sizes = {strip_extent.width},
                           .space = "gamma",
                           .layout = "fromsoft",
                           .about = "strip: slices one below another",
                           .how_to_load = "put it into the map's grading package with the command strip",
                           .gives = Signal{.transfer = Transfer::gamma},
                           .take_part = take_strips_part}}};
}

}  // namespace tonemill
