#include "products/fromsoft/fromsoft.h"

#include <algorithm>
#include <any>
#include <map>

#include "formats/fromsoft/dcx.h"
#include "formats/fromsoft/tpf.h"
#include "products/fromsoft/import.h"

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

std::vector<Bank> read_banks(const Names& paths, const std::vector<double>& weights,
                             const InputFiles& files) {
  if (!weights.empty() && weights.size() != paths.size())
    wrong_option({"weights"}, "it needs one number for each file");
  std::vector<Bank> banks;
  for (const std::string& path : paths) {
    const double weight = weights.empty() ? 1 : weights[banks.size()];
    if (!(weight >= 0)) wrong_call("a weight cannot be {}", weight);
    const std::string bytes = files.bytes(path, max_game_file_mib);
    banks.push_back({Origin{path}.blame([&] { return parse_gparam(unwrap_dcx(bytes)); }), weight});
  }
  return banks;
}

ChosenLook import_gparams(const Names& paths, const ImageFile* /*image*/, const ImportOptions& options,
                          const InputFiles& files) {
  const std::vector<Bank> banks = read_banks(paths, options.weights, files);
  if (!options.game) {
    throw Error(Error::Kind::wrong_call, Message{"the games read draw parameters differently",
                                                 {{"say which with", {"game", game_names()[0]}},
                                                  {"with", {"game", game_names()[1]}}}});
  }
  const auto game = static_cast<Game>(index_of_option("game", *options.game, game_names()));
  const double hour = options.hour.value_or(12);
  if (!(hour >= 0 && hour <= 24)) wrong_option({"hour", to_text(hour)}, "it must be from 0 to 24");

  Imported imported = import_draw_parameters(game, banks, hour);
  const std::string title = fmt::format("{} at hour {}", game_names()[static_cast<int>(game)], hour);
  imported.look.description = title + ", from its draw parameters";
  imported.notes[0] = title + ": " + imported.notes[0];
  ChosenLook chosen{imported.look, paths[0], notes_of(Note::Kind::look, imported.notes), game};

  Arguments& grade = chosen.look.step("fromsoft.grade").args;
  if (const std::string map = map_of(paths); !map.empty()) grade.set("map", map);
  if (options.grading) {
    grade.set("file", *options.grading);
  } else if (grade.integer("lut_id") >= 0) {
    chosen.notes.push_back(
        {Note::Kind::look,
         {"the grading cube is an identity", {{"give it the map's package with", {"grading"}}}}});
  }
  return chosen;
}

void check_game_options(const ChosenLook& chosen, const ImageFile* /*image*/, const ImportOptions& options) {
  if (std::any_cast<Game>(&chosen.settings) != nullptr) return;
  const std::map<std::string, bool> is_given{{"game", options.game.has_value()},
                                             {"hour", options.hour.has_value()},
                                             {"grading", options.grading.has_value()},
                                             {"weights", !options.weights.empty()}};
  for (const auto& [name, given] : is_given) {
    if (given) wrong_option({name}, "it is for draw parameters, and the look is not from a GPARAM file");
  }
}

Facts describe_gparam(const Gparam& gparam) {
  Facts facts{{"format", "GPARAM"},
              {"axis_offset_hours", gparam.has_day_axis ? gparam.axis_offset_hours : 0},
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
          .check_options = check_game_options,
          .describe_file = describe_game_file,
          .lut_targets = {
              {.name = "fromsoft",
               .extension = ".png",
               .sizes = {strip_extent.width},
               .space = "gamma",
               .layout = "fromsoft",
               .about = "strip: slices one below another, to go into a package with the command strip",
               .gives = Signal{.transfer = Transfer::gamma}}}};
}

}  // namespace tonemill
