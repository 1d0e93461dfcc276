#define TONEMILL_SEES_ENGINE

#include "commands.h"
#include "core/platform.h"
#include "jobs/farm/slurm.h"
#include "progress.h"
#include "tonemill/tonemill.h"

namespace tonemill {
namespace {

constexpr const char* slurm_group = "Slurm";

void add_picture_options(CLI::App& command, RenderJob& job) {
  RenderOptions& options = job.options;
  OutputOptions& output = options.output;
  command.add_option("input", job.sources, "Images, folders, globs, or sequences such as shot.####.exr")
      ->required()
      ->type_name("FILE");
  command
      .add_option("-o,--output", job.output,
                  "A .png, .jpg, .tif, .exr, .pfm, .dds or .avif, with #### or * for several; a folder; an "
                  ".mp4 or .mov")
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
  command.add_option("--size", output.size, "Resize in linear light, before the look")
      ->type_name("WxH|W|xH|N%");
  command.add_option("--depth", output.depth, "Bits: 8, 10 or 16 in a PNG; 16 or 32 in an EXR")
      ->type_name("BITS");
  command.add_flag("--no-dither", output.no_dither, "Round to the nearest code");
  command.add_option("--alpha", output.alpha, "auto keeps it unless it is opaque or would hide light")
      ->type_name("auto|keep|flatten");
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
};

void run_render(RenderRequest& request) {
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
  CLI::App& command = *app.add_subcommand("render", "Turn HDR images and sequences into pictures or a video");
  auto& request = state_for<RenderRequest>(command, run_render);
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
