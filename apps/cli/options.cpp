#include "backends/vulkan/gpu.h"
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
  const auto add_list = [&](const char* name, Names& list, const char* type, const char* help) {
    command.add_option(name, list, help)->type_name(type)->group("Corona")->allow_extra_args(false);
  };
  add_list("--corona", options.corona, "'Type name = value'|FILE",
           "Change Corona's settings, LightMix and denoising among them");
  add_list("--lut-dir", options.lut_folders, "FOLDER", "Where else to look for its LUTs");
  command
      .add_flag("--skip-missing", options.skip_missing,
                "Leave out unknown operators and LUTs that cannot be found")
      ->group("Corona");
}

void add_look_options(CLI::App& command, LookOptions& options, Names* looks) {
  const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
    return command.add_option(name, value, help)->type_name(type)->group("Look")->allow_extra_args(false);
  };
  const auto add_call = [&](const char* name, const std::function<void(const std::string&)>& call,
                            const std::string& help) {
    command.add_option_function(name, call, help)->type_name("NAME")->group("Look");
  };
  const char* look_help = "A built-in look, a look file, an Xbox table, or anything that import reads";
  looks != nullptr ? add("--look", *looks, "NAME|FILE", look_help)
                   : add("--look", options.look, "NAME|FILE", look_help);
  add("--stage", options.stages, "'TYPE key=value'", "Append a stage; without --look the list starts empty");
  add("--set", options.settings, "ID.KEY=VALUE", "Change one parameter; a stage's id defaults to its type");
  add("--exposure", options.exposure, "STOPS|auto", "Before the first stage");
  add("--peak-nits", options.peak_nits, "NITS", "Map to an HDR display with this peak");
  add_import_options(command, options.import);
  add_call(
      "--backend", [&options](const std::string& name) { options.backend = backend_named(name); },
      join(backend_names()));
  add_call("--device", use_gpu, "The GPU, by its number or a part of its name");
  add_call("--simd", use_simd_target, "The cpu back end's instructions: " + join(simd_targets()));
}

void add_input_options(CLI::App& command, InputOptions& options) {
  command.add_option("--layer", options.layer, "The EXR layer to read; info lists them")->type_name("NAME");
  command
      .add_option("--input-space", options.space,
                  "What the file holds, whatever its tags say: acescg, rec2020, pq, p3-d65,srgb ...")
      ->type_name("SPACE");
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
