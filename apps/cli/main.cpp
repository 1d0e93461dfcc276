#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <iostream>
#include <sstream>

#include "commands.h"
#include "core/platform.h"
#include "core/process.h"
#include "corona_command.h"
#include "editor/server.h"
#include "jobs/capture/capture.h"
#include "jobs/capture/chart.h"
#include "jobs/compare.h"
#include "jobs/describe.h"
#include "jobs/eval.h"
#include "jobs/export/bake.h"
#include "jobs/export/look_files.h"
#include "jobs/export/shader.h"
#include "jobs/info.h"
#include "jobs/sequence/clips.h"
#include "jxr/decoder.h"
#include "products/fromsoft/strips.h"

namespace tonemill {
namespace {

/// A job, with the options that say what does its work.
template <class Job>
struct OnSession {
  Job job;
  SessionOptions options;

  [[nodiscard]] Session session() const { return Session(options); }
};

template <class Job>
Job& job_for(CLI::App& command, void (*run)(OnSession<Job>&)) {
  auto& asked = state_for<OnSession<Job>>(command, run);
  add_session_options(command, asked.options);
  return asked.job;
}

std::string read_standard_input() { return (std::ostringstream() << std::cin.rdbuf()).str(); }

void add_edit(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("edit", "Finish pictures, live, in the browser");
  auto& job = state_for<ServerJob>(command, [](ServerJob& job) {
    if (job.prints_protocol) return print(page::Editor::typescript());
    catch_interrupts();
    serve_editor(job, [](const std::string& address) {
      print(address + "\n");
      say("the editor is at that address; Ctrl-C stops it");
    });
  });
  command
      .add_option("image", job.editor.image,
                  "An image, or a sequence or folder of them; with none, the start page")
      ->type_name("FILE");
  add_input_options(command, job.editor.input);
  command
      .add_option("--folder", job.editor.folders,
                  "Another folder that the page may read and write; repeatable")
      ->type_name("FOLDER")
      ->allow_extra_args(false);
  command.add_option("--port", job.port, "By default, any that is free")
      ->check(CLI::Range(1, 65535))
      ->type_name("N");
  command.add_flag("--no-browser", job.no_browser, "Only print the address");
  command.add_flag("--typescript", job.prints_protocol, "Print the page's types")->group("");
  add_look_options(command, job.editor.look);
  add_session_options(command, job.editor.session);
}

void add_eval(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("eval", "Run r,g,b rows from standard input through a look");
  add_look_options(command, job_for<LookOptions>(command, [](OnSession<LookOptions>& asked) {
                     print(evaluate_csv(asked.job, asked.session(), read_standard_input));
                   }));
}

void add_info(CLI::App& app) {
  struct Request {
    std::optional<std::string> file;
    InputOptions input;
    bool devices = false;
    bool json = false;
  };
  CLI::App& command = *app.add_subcommand("info", "Say what a file holds, and what render would choose");
  auto& request = state_for<Request>(command, [](Request& asked) {
    if (asked.devices == asked.file.has_value()) wrong_call("give a file, or --devices");
    print(asked.devices ? list_devices() : describe_file(*asked.file, asked.input, asked.json));
  });
  command.add_option("file", request.file, "An image, Corona's settings, or a game's GPARAM or TPF file")
      ->type_name("FILE");
  command.add_flag("--devices", request.devices, "List the GPUs and the SIMD target instead");
  command.add_flag("--json", request.json, "For scripts");
  add_input_options(command, request.input);
}

constexpr const char* element_help = "The element that the look takes from each render, such as LightMix";

void add_import(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("import", "Turn Corona's settings or a game's draw parameters into a look file");
  auto& request = state_for<ImportJob>(command, [](ImportJob& job) {
    job.paths = with_wildcards_expanded(job.paths);
    say_all(import_to_file(job));
  });
  command.add_option("files", request.paths, "Later ones override earlier ones")
      ->required()
      ->type_name("FILE");
  command.add_option("-o,--output", request.output, "The look file")->required()->type_name("FILE");
  add_overwrite(command, request.overwrite);
  add_import_options(command, request.options);
  command.add_option("--element", request.element, element_help)->type_name("NAME")->group("Corona");
  command.add_option("--weights", request.options.weights, "Each file's weight in the merge; by default 1")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("W,W,...")
      ->group("Draw parameters");
}

void add_export(CLI::App& app) {
  CLI::App& command = *app.add_subcommand(
      "export", "Write a look as a look file, as Corona's settings, or into a game's draw parameters");
  auto& request = job_for<ExportJob>(command, [](OnSession<ExportJob>& asked) {
    say_all(export_look(asked.job, InputFiles(asked.session())));
  });
  command
      .add_option("-o,--output", request.output, "A .toml, .conf, .gparam, .gparam.dcx or .gparam.xml file")
      ->required()
      ->type_name("FILE");
  command.add_option("--base", request.base, "A .conf or GPARAM whose other settings are kept")
      ->type_name("FILE");
  add_overwrite(command, request.overwrite);
  add_look_options(command, request.look);
  const auto take_element = [&request](const std::string& name) {
    request.look.set.push_back("input.layer=" + name);
  };
  command.add_option_function<std::string>("--element", take_element, element_help)
      ->type_name("NAME")
      ->group("Corona");
}

void add_shader(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("shader", "Write a look as a shader, with any passes that it needs");
  auto& job = job_for<ShaderJob>(command, [](OnSession<ShaderJob>& asked) {
    say_all(write_shader(asked.job, InputFiles(asked.session())));
  });
  command.add_option("--lang", job.language, "The language")
      ->required()
      ->type_name(join(shader_language_names(), "|"));
  command.add_option("-o,--output", job.output, "The shader; what it needs is written beside it")
      ->required()
      ->type_name("FILE");
  command.add_flag("--uniforms", job.uniforms, "Keep live parameters by name instead of folding them");
  command.add_option("--size", job.size, "The screen that passes are exact on; on others they are scaled")
      ->type_name("WxH");
  add_overwrite(command, job.overwrite);
  add_pointwise_options(command, job.pointwise);
  command.get_option("--metered")->each([&job](const std::string&) { job.holds_meters = true; });
  add_look_options(command, job.look);
}

void add_bake(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("bake", "Write a look as a LUT, and measure its error");
  auto& job = job_for<BakeJob>(command, [](OnSession<BakeJob>& asked) {
    for (const Note& note : bake(asked.job, InputFiles(asked.session())))
      print(printable(worded(note.message)) + "\n");
  });
  command.add_option("--target", job.target, "The engine or format")
      ->required()
      ->type_name(join(bake_target_names(), "|"));
  command.add_option("-o,--output", job.output, "The table")->required()->type_name("FILE");
  command.add_option("--size", job.size, "Entries along a side")->type_name("N");
  command.add_option("--shaper", job.shaper, "The table's input: " + join(lut_space_names()))
      ->type_name("SPACE");
  command
      .add_option("--shaper-primaries", job.shaper_primaries, "That input's primaries, instead of its own")
      ->type_name("NAME");
  command.add_option("--base", job.base, "For ocio: add the view to a copy of this config")
      ->type_name("FILE");
  command
      .add_option("--max-error", job.max_error,
                  "Grow the table until its worst error is within this, or fail")
      ->type_name("DELTA_E_ITP");
  command
      .add_option("--paper-white", job.paper_white_nits,
                  "For xbox: what the game encodes HDR10 with; by default 200")
      ->type_name("NITS");
  add_overwrite(command, job.overwrite);
  add_pointwise_options(command, job.pointwise);
  add_look_options(command, job.look);
}

void add_compare(CLI::App& app) {
  CLI::App& command = *app.add_subcommand(
      "compare", "One image through several looks, two images, or with no image the looks' curves");
  auto& job = job_for<CompareJob>(command, [](OnSession<CompareJob>& asked) {
    asked.job.images = with_wildcards_expanded(asked.job.images);
    print(compare(asked.job, asked.session()));
  });
  command.add_option("images", job.images, "None, one or two")->type_name("FILE");
  command.add_option("-o,--output", job.output, "The plot, contact sheet or difference map, as a .png")
      ->type_name("FILE");
  command.add_flag("--json", job.json, "Two images' figures, for scripts");
  add_input_options(command, job.input);
  add_look_options(command, job.changes, &job.looks);
}

void add_capture(CLI::App& app) {
  CLI::App& probe = *app.add_subcommand("probe", "Write the chart to send through another program");
  probe.add_option("-o,--output", state_for<Path>(probe, [](Path& path) { write_chart(path); }), "An .exr")
      ->required()
      ->type_name("FILE");

  CLI::App& command =
      *app.add_subcommand("capture", "Recover a program's look from what it made of the chart");
  auto& job = state_for<CaptureJob>(command, [](CaptureJob& job) {
    job.results = with_wildcards_expanded(job.results);
    for (const std::string& line : capture(job)) print(printable(line) + "\n");
  });
  command.add_option("chart", job.chart, "From tonemill probe")->required()->type_name("FILE");
  command.add_option("results", job.results, "One, or with --values one for each")
      ->required()
      ->type_name("FILE");
  command.add_option("-o,--output", job.output, "The look; any table and a plot are written beside it")
      ->required()
      ->type_name("FILE");
  command.add_option("--baseline", job.baseline, "The result at neutral settings, to isolate one operator")
      ->type_name("FILE");
  command.add_option("--values", job.values, "One parameter's value in each result, to make a slider")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("V,V,...");
  command.add_option("--input-space", job.space, "What the results hold, whatever their tags say")
      ->type_name("SPACE");
  add_overwrite(command, job.overwrite);
}

void add_strip(CLI::App& app) {
  CLI::App& command = *app.add_subcommand(
      "strip", "Take a grading strip out of a FromSoftware package, or put one into a copy");
  auto& job = state_for<StripJob>(command, [](StripJob& job) { export_or_replace_strip(job); });
  command.add_option("package", job.package, "A .tpf or .tpf.dcx file")->required()->type_name("FILE");
  command.add_option("strip", job.strip, "Its name or its LutSourceId; info lists them")
      ->required()
      ->type_name("NAME|ID");
  command.add_option("--replace", job.replacement, "A 16 x 256 image to put in its place")->type_name("FILE");
  command.add_option("-o,--output", job.output, "The PNG, or with --replace the new package")
      ->required()
      ->type_name("FILE");
  add_overwrite(command, job.overwrite);
}

void add_catalogue_commands(CLI::App& app) {
  app.add_subcommand("looks", "List the built-in looks")->callback([] { print(list_looks()); });

  struct Request {
    std::optional<std::string> type;
    bool markdown = false;
  };
  CLI::App& stages = *app.add_subcommand("stages", "List the stages, or describe one");
  auto& request = state_for<Request>(stages, [](Request& asked) {
    if (asked.type) return print(describe_stage(*asked.type));
    print(asked.markdown ? stage_reference_page() : list_stages());
  });
  stages.add_option("name", request.type, "A stage's type")->type_name("NAME");
  stages.add_flag("--markdown", request.markdown, "The whole reference page");

  CLI::App& command = *app.add_subcommand("explain", "Say what a look does, stage by stage");
  add_look_options(command, job_for<LookOptions>(command, [](OnSession<LookOptions>& asked) {
                     print(explain(asked.job, InputFiles(asked.session())));
                   }));
}

/// CLI11 would only say that a command is required.
void check_command(CLI::App& app, const Names& arguments) {
  if (arguments.empty() || arguments[0].starts_with('-')) return;
  Names commands;
  for (const CLI::App* command : app.get_subcommands({})) commands.push_back(command->get_name());
  if (std::ranges::count(commands, arguments[0]) == 0)
    wrong_call("unknown command '{}'; {}", arguments[0], suggest(arguments[0], commands));
}

int run(const Names& arguments) {
  CLI::App app("Tonemill turns HDR light into the picture on a screen.", "tonemill");
  app.set_version_flag("--version", "tonemill " TONEMILL_VERSION);
  app.require_subcommand(1);
  app.allow_windows_style_options(false);  // A path may start with a slash.
  add_render(app);
  add_submit(app);
  add_edit(app);
  add_eval(app);
  add_info(app);
  add_catalogue_commands(app);
  add_import(app);
  add_export(app);
  add_bake(app);
  add_shader(app);
  add_compare(app);
  add_capture(app);
  add_strip(app);
  add_manual(app);
  app.add_subcommand("corona", "Take CoronaImageCmd's command line");
  if (!arguments.empty() && arguments[0] == "corona")
    return run_corona_command({arguments.begin() + 1, arguments.end()}) ? 0 : status_failed;
  try {
    check_command(app, arguments);
    app.parse(Names(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::RuntimeError& status) {
    return status.get_exit_code();
  } catch (const CLI::ParseError& error) {
    wrong_call("{}; see --help", error.what());
  }
  return 0;
}

int run_and_report(const Names& arguments) {
  try {
    return run(arguments);
  } catch (const Error& error) {
    say(worded(error.message()));
    return error.kind() == Error::Kind::wrong_call ? status_wrong_call : status_failed;
  } catch (const std::bad_alloc&) {
    say("out of memory");
  } catch (const std::exception& error) {
    say(error.what());
  }
  return status_failed;
}

/// A double click, or an image that is dropped on the program, opens the editor.
int run_from_desktop(Names arguments) {
  const bool names_a_file = arguments.size() == 1 && Path(arguments[0]).has_parent_path();
  if (arguments.empty() || names_a_file) arguments.insert(arguments.begin(), "edit");
  const int status = run_and_report(arguments);
  if (status != 0 && arguments[0] == "edit") {
    say("press Enter to close this window");
    std::cin.get();
  }
  return status;
}

}  // namespace
}  // namespace tonemill

int main(int argc, char** argv) {
  using namespace tonemill;
  set_up_process();
  const Names arguments(argv + std::min(argc, 1), argv + argc);
#ifdef _WIN32
  if (arguments == Names{jpeg_xr_decoder_argument}) decode_jpeg_xr_and_exit();
#endif
  return has_terminal_of_its_own() ? run_from_desktop(arguments) : run_and_report(arguments);
}
