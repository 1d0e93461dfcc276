#include "commands.h"
#include "core/simd.h"

namespace tonemill {

void add_import_options(CLI::App& command, ImportOptions& options) {
  const char* group = "Draw parameters";
  command.add_option("--game", options.game, "Whose rules merge the files")
      ->type_name("sekiro|elden-ring")
      ->group(group);
  command.add_option("--hour", options.hour, "The time of day, from 0 to 24; by default 12")
      ->type_name("HOUR")
      ->group(group);
  command.add_option("--grading", options.grading, "The map's grading package")
      ->type_name("FILE")
      ->group(group);
  command
      .add_option("--value-id", options.value_id, "Which of the files' sets of rows to take; by default 0")
      ->type_name("N")
      ->group(group);
  command
      .add_flag("--screenshot", options.screenshot,
                "The picture is the game's own screenshot: undo the game's values first")
      ->group(group);
  const auto add_list = [&](const char* name, Names& list, const char* type, const char* help) {
    command.add_option(name, list, help)->type_name(type)->group("Corona")->allow_extra_args(false);
  };
  add_list("--corona", options.corona, "'Type name = value'|FILE",
           "Change Corona's settings, LightMix and denoising among them");
  add_list("--lut-dir", options.lut_dir, "FOLDER", "Where else to look for its LUTs");
  command
      .add_flag("--skip-missing", options.skip_missing,
                "Leave out unknown operators and LUTs that cannot be found")
      ->group("Corona");
}

void add_look_options(CLI::App& command, LookOptions& options, Names* looks) {
  const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
    return command.add_option(name, value, help)->type_name(type)->group("Look")->allow_extra_args(false);
  };
  const char* look_help =
      "A built-in look, default for the file's own, a look file, an Xbox table, or anything that import "
      "reads";
  looks != nullptr ? add("--look", *looks, "NAME|FILE", look_help)
                   : add("--look", options.look, "NAME|FILE", look_help);
  add("--stage", options.stage, "'TYPE key=value'",
      "Add a stage where it belongs, or as before=ID or after=ID says; without --look the list starts empty");
  add("--set", options.set, "ID.KEY=VALUE",
      "Change one parameter, or key it with FRAME:VALUE,...; a stage's id defaults to its type");
  add("--exposure", options.exposure, "STOPS|auto", "Before the first stage");
  add("--peak-nits", options.peak_nits, "NITS", "Map to an HDR display with this peak");
  add("--frame", options.frame, "N", "Take what is keyed at this frame, instead of at each picture's own");
  add_import_options(command, options.import);
}

void add_session_options(CLI::App& command, SessionOptions& options) {
  const char* group = "Machine";
  command.add_option("--backend", options.backend, join(backend_names()))->type_name("NAME")->group(group);
  command.add_option("--device", options.device, "The GPU, by its number or a part of its name")
      ->type_name("NAME")
      ->group(group);
  command.add_option("--threads", options.threads, "At most this many; by default, all")
      ->check(CLI::Range(1, 4096))
      ->type_name("N")
      ->group(group);
  command
      .add_option_function<std::string>("--simd", use_simd_target,
                                        "The cpu back end's instructions: " + join(simd_targets()))
      ->type_name("NAME")
      ->group(group);
}

void add_overwrite(CLI::App& command, bool& overwrite) {
  command.add_flag("--overwrite", overwrite,
                   "Replace files that Tonemill did not write, or that have been changed since");
}

void add_input_options(CLI::App& command, InputOptions& options) {
  command.add_option("--layer", options.layer, "The EXR layer to read; info lists them")->type_name("NAME");
  command
      .add_option("--input-space", options.input_space,
                  "What the file holds, whatever its tags say: acescg, rec2020, pq, p3-d65,srgb ...")
      ->type_name("SPACE");
  command
      .add_option("--white-nits", options.white_nits,
                  "Where SDR white lies in an HDR screenshot; by default 203")
      ->type_name("NITS");
  command.add_option("--at", options.at, "Take one frame of a clip, at this time")->type_name("SECONDS");
  command.add_flag("--wrap", options.wrap, "It is a panorama: its left edge meets its right");
}

void add_pointwise_options(CLI::App& command, PointwiseOptions& options) {
  command.add_flag("--skip-spatial", options.skip_spatial,
                   "Leave out the stages that need neighbours or a position");
  command
      .add_option("--metered", options.metered_stops,
                  "Freeze meters at this many stops over their middle grey; by default 0")
      ->check(CLI::Range(-32.0, 32.0))
      ->type_name("STOPS");
}

}  // namespace tonemill
