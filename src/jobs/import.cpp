#include "jobs/import.h"

#include <algorithm>

#include "formats/fromsoft/dcx.h"
#include "importers/fromsoft.h"
#include "jobs/corona_settings.h"
#include "jobs/file_assets.h"
#include "jobs/input.h"
#include "look/look_file.h"
#include "look/planner.h"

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

Imported import_gparams(const Names& paths, const ImportOptions& options) {
  std::vector<Bank> banks;
  for (const std::string& path : paths)
    banks.push_back({Origin{path}.blame([&] { return parse_gparam(read_game_file(path)); })});
  if (!options.game)
    wrong_call("the games read draw parameters differently; say which with --game {}",
               join(game_names(), " or --game "));
  const auto game = static_cast<Game>(index_of_option("--game", *options.game, game_names()));
  const double hour = options.hour.value_or(12);
  if (!(hour >= 0 && hour <= 24)) wrong_call("--hour is {}, but must be from 0 to 24", hour);
  if (!options.weights.empty() && options.weights.size() != banks.size())
    wrong_call("--weights needs one number for each file");
  for (std::size_t i = 0; i < options.weights.size(); ++i) {
    if (!(options.weights[i] >= 0)) wrong_call("a weight cannot be {}", options.weights[i]);
    banks[i].weight = options.weights[i];
  }

  Imported imported = import_draw_parameters(game, banks, hour);
  const std::string title = fmt::format("{} at hour {}", game_names()[static_cast<int>(game)], hour);
  imported.look.description = title + ", from its draw parameters";
  imported.notes[0] = title + ": " + imported.notes[0];
  Arguments& grade = imported.look.step("fromsoft.grade").args;
  if (const std::string map = map_of(paths); !map.empty()) grade.set("map", map);
  if (options.grading) {
    grade.set("file", *options.grading);
  } else if (grade.integer("lut_id") >= 0) {
    imported.notes.emplace_back(
        "the grading cube is an identity; --grading PACKAGE gives it the map's strip");
  }
  return imported;
}

}  // namespace

bool is_importable(const Path& path) {
  std::error_code not_a_file;  // A pipe can be read only once.
  if (lower_case(path.extension().string()) == ".toml" || !is_regular_file(path, not_a_file)) return false;
  const std::string start = Origin{path.string()}.blame([&] { return read_start(path, 1024); });
  return start.starts_with(dcx_signature) || is_gparam(start) || holds_corona_settings(path);
}

Imported import_files(const Names& paths, const ImportOptions& options) {
  if (!holds_corona_settings(paths[0])) return import_gparams(paths, options);
  if (options.is_for_games()) wrong_call("--game, --hour, --grading and --weights are for draw parameters");
  const CoronaSettings settings = CoronaSettings::gather(nullptr, paths, options);
  return import_corona(settings.conf, settings.search);
}

Names import_to_file(const Names& paths, const ImportOptions& options, const Path& output) {
  Imported imported = import_files(paths, options);
  protect_inputs(output, paths);
  protect_inputs(output, options.corona);
  protect_inputs(output, imported.look.files());
  for (Step& step : imported.look.steps) step.origin = {};
  FileAssets assets;
  plan_look(imported.look, {}, {}, assets);  // A look that cannot run is not written.
  write_file(output, look_as_text(imported.look, output.parent_path()));
  return imported.notes;
}

}  // namespace tonemill
