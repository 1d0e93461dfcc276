#define TONEMILL_SEES_ENGINE

#include "commands.h"
#include "core/platform.h"
#include "jobs/farm/slurm.h"
#include "progress.h"
#include "tonemill/tonemill.h"

namespace tonemill {
namespace {

constexpr const char* slurm_group = "Slurm";
constexpr const char* output_group = "For the output that they follow";

/// Those that each of several outputs has for itself.
void add_output_options(CLI::App& command, OutputOptions& output) {
  const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
    return command.add_option(name, value, help)
        ->type_name(type)
        ->allow_extra_args(false)
        ->group(output_group);
  };
  const auto add_flag = [&](const char* name, bool& value, const char* help) {
    command.add_flag(name, value, help)->group(output_group);
  };
  add("--size", output.size, "WxH|W|xH|N%", "Resize in linear light, before the look");
  add("--depth", output.depth, "BITS", "Bits: 8, 10 or 16 in a PNG; 16 or 32 in an EXR");
  add_flag("--no-dither", output.no_dither, "Round to the nearest code");
  add("--alpha", output.alpha, "auto|keep|flatten", "auto keeps it unless it is opaque or would hide light");
  add("--background", output.background, "white|RRGGBB", "Lay a cut-out on this colour");
  add("--quality", output.quality, "1-100", "Of a JPEG, JPEG XL, WebP, AVIF, video, or EXR with DWA");
  add("--codec", output.codec, "NAME",
      "zip, piz, dwaa ... for an EXR; h264, hevc, av1, vp9, prores or prores-4444");
  add("--output-space", output.output_space, "NAME|FILE",
      "srgb, display-p3, adobe-rgb, prophoto, rec709, rec2020 or an ICC profile");
  add("--dpi", output.dpi, "N", "The resolution to print at");
  add_flag("--keep-layers", output.keep_layers, "Copy an EXR's other layers into the EXR that is written");
  add_flag("--keep-location", output.keep_location, "Keep where the picture was taken");
  add("--burn-in", output.burn_in, "frame|name", "Write this into a corner, for review; repeatable");
}

bool belongs_to_an_output(const CLI::Option& option) {
  return option.get_group() == output_group || option.check_lname("peak-nits") ||
         option.check_lname("format");
}

void let_options_repeat(CLI::App& command) {
  for (CLI::Option* option : command.get_options()) {
    const bool is_of_outputs = belongs_to_an_output(*option) || option->check_lname("output");
    if (is_of_outputs && !option->check_lname("burn-in")) option->take_last();
  }
}

/// With several outputs, such an option is for the one that it follows, or for all if it comes before the
/// first.
void deal_out_options(const CLI::App& command, RenderJob& job) {
  std::vector<Names> words(1);
  Names names;
  std::map<const CLI::Option*, std::size_t> taken;
  for (const CLI::Option* option : command.parse_order()) {
    const auto value = [&] { return option->results().at(taken[option]++); };
    if (option->check_lname("output")) {
      names.push_back(value());
      words.push_back(words[0]);
    } else if (belongs_to_an_output(*option)) {
      words.back().push_back("--" + option->get_lnames()[0] + "=" + value());
    }
  }
  if (names.size() == 1) return;

  std::vector<FurtherOutput>& outputs = job.options.further_outputs;
  for (std::size_t i = 0; i < names.size(); ++i) {
    FurtherOutput& output =
        outputs.emplace_back(FurtherOutput{names[i], {.overwrite = job.options.output.overwrite}});
    CLI::App own;
    add_output_options(own, output.options);
    own.add_option("--peak-nits", output.peak_nits);
    own.add_option("--format", output.format);
    let_options_repeat(own);
    own.parse(Names(words[i + 1].rbegin(), words[i + 1].rend()));
  }
  if (job.options.output.sdr) wrong_option({"sdr"}, "it goes with one output");
  job.output = outputs[0].name;
  job.options.output = outputs[0].options;
  job.options.look.peak_nits = outputs[0].peak_nits;
  job.options.batch.format = outputs[0].format;
  outputs.erase(outputs.begin());
}

void add_picture_options(CLI::App& command, RenderJob& job) {
  RenderOptions& options = job.options;
  OutputOptions& output = options.output;
  command
      .add_option("input", job.sources, "Images, clips, folders, globs, or sequences such as shot.####.exr")
      ->required()
      ->type_name("FILE");
  command
      .add_option("-o,--output", job.output,
                  "A .png, .jpg, .tif, .exr, .pfm, .dds, .avif, .jxl or .webp, with #### or * for several; a "
                  "folder; an .mp4 or .mov. Repeatable")
      ->required()
      ->type_name("FILE");
  add_overwrite(command, output.overwrite);
  add_input_options(command, options.input);
  command
      .add_option("--element", options.input.element, "A Corona element to write; repeatable, and * is all")
      ->type_name("NAME")
      ->allow_extra_args(false);
  command.add_flag("--samples", options.input.samples,
                   "The inputs are one sample each of the same pixels, for the resolve stage");
  command
      .add_option("--crop", options.input.crop,
                  "Take only this part, before the look; with no corner, the middle")
      ->type_name("WxH+X+Y");
  add_output_options(command, output);
  command.add_option("--sdr", output.sdr, "Beside an HDR10 output, write its SDR capture")->type_name("FILE");
  command.add_option("--sdr-lut", output.sdr_lut, "The Xbox table to make that capture with")
      ->type_name("FILE");
  add_look_options(command, options.look);
  add_session_options(command, options.session);
}

void add_batch_options(CLI::App& command, BatchOptions& batch, bool& as_json) {
  command.option_defaults()->group("Batches and sequences");
  command.add_option("--format", batch.format, "The extension, when -o is a folder; by default png")
      ->type_name("EXT");
  command.add_option("--frames", batch.frames, "Only these frames, as they are in a whole run")
      ->type_name("1-100,200-300x2");
  command.add_option("--shard", batch.shard, "Only the Kth of N shares, from 1")->type_name("K/N");
  command.add_flag("--resume", batch.resume, "Skip the outputs that are up to date");
  command.add_flag("--watch", batch.watch, "Go on, and convert what arrives in the folder");
  command.add_flag("--json", as_json, "A line of JSON for each file, for scripts");
  command.add_flag("--stills", batch.stills, "Never take numbered files for a sequence");
  command
      .add_option("--look-copies", batch.look_copies,
                  "Read the look's files from the copies that submit made here")
      ->type_name("FOLDER");
}

void add_time_options(CLI::App& command, TimeOptions& time) {
  command.option_defaults()->group("Time");
  command.add_option("--fps", time.fps, "Frames a second; by default the files' own rate, or else 24")
      ->type_name("RATE");
  command.add_option("--timecode", time.timecode, "Of a video's first frame; by default that file's own")
      ->type_name("HH:MM:SS:FF");
  command.add_flag("--lock-exposure", time.lock_exposure, "Hold every meter at the sequence's mean");
  command.add_option("--lock-frame", time.lock_frame, "Hold every meter at what it reads in this frame")
      ->type_name("N");
  command.add_option("--cuts", time.cuts, "The frames that start a shot; --exposure auto finds them")
      ->type_name("N,N...|none");
  command.add_option("--to-hour", time.to_hour, "Sweep a game's look from --hour to this")->type_name("HOUR");
  command.add_option("--trace", time.trace, "Write the exposure as a .csv, or plot it as a .png; repeatable")
      ->type_name("FILE")
      ->allow_extra_args(false);
  command
      .add_option("--readings", time.readings,
                  "Keep the meters' measurements here, for other shards and runs")
      ->type_name("FOLDER");
  command.add_flag("--meter-only", time.meter_only, "Write the readings and traces, and no picture");
}

void add_render_options(CLI::App& command, RenderJob& job, bool& as_json) {
  add_picture_options(command, job);
  add_batch_options(command, job.options.batch, as_json);
  add_time_options(command, job.options.time);
  let_options_repeat(command);
}

void add_slurm_options(CLI::App& command, SlurmJob& job) {
  command.option_defaults()->group(slurm_group);
  command.add_option("--shards", job.shards, "Tasks in each array; by default one for 25 frames")
      ->check(CLI::PositiveNumber)
      ->type_name("N");
  command.add_option("--encode", job.encode, "Make this video of the frames, once they are all done")
      ->type_name("FILE");
  command
      .add_option("--job-folder", job.folder,
                  "For the script, the logs and the readings; every node must see it")
      ->type_name("FOLDER");
  command
      .add_option("--sbatch", job.sbatch_options,
                  "An option for every step, as in --sbatch=--partition=cpu; repeatable")
      ->type_name("OPTION")
      ->allow_extra_args(false);
  command.add_flag("--dry-run", job.dry_run, "Print the sbatch commands instead");
}

/// Those that `render` takes too, without the output.
std::vector<Option> typed_options(const CLI::App& command) {
  std::vector<Option> options;
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_lnames().empty() || option->get_group() == slurm_group) continue;
    std::string name = option->get_lnames()[0];
    if (name == "output") continue;
    std::ranges::replace(name, '-', '_');
    for (const std::string& value : option->results()) options.push_back({name, value});
  }
  return options;
}

struct RenderRequest {
  RenderJob job;
  bool as_json = false;
  const CLI::App* command = nullptr;
};

void run_render(RenderRequest& request) {
  deal_out_options(*request.command, request.job);
  const auto& [sources, output, options] = request.job;
  catch_interrupts();
  Progress progress(request.as_json);
  Report report;
  try {
    report = api::render_files(sources, output, options, progress.listener());
  } catch (const Error& error) {
    progress.tell_of_failure({.status = FileReport::Status::failed,
                              .input = sources[0],
                              .output = output,
                              .failure = error.message()});
    throw;
  }
  if (!report.is_complete) throw CLI::RuntimeError(status_failed);
}

}  // namespace

void add_render(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("render", "Turn HDR images, sequences and clips into pictures or a video");
  auto& request = state_for<RenderRequest>(command, run_render);
  request.command = &command;
  add_render_options(command, request.job, request.as_json);
}

void add_submit(CLI::App& app) {
  struct Request {
    SlurmJob job;
    bool as_json = false;  ///< For the steps' logs.
    const CLI::App* command = nullptr;
  };
  CLI::App& command = *app.add_subcommand("submit", "Render a sequence on a Slurm farm");
  auto& request = state_for<Request>(command, [](Request& asked) {
    deal_out_options(*asked.command, asked.job.render);
    asked.job.typed_options = typed_options(*asked.command);
    asked.job.as_argument = [](const Option& option) { return flag_of(option) + "=" + option.value; };
    Progress progress(false);
    submit_to_slurm(asked.job, progress.listener(), print);
  });
  request.command = &command;
  add_render_options(command, request.job.render, request.as_json);
  add_slurm_options(command, request.job);
}

}  // namespace tonemill
