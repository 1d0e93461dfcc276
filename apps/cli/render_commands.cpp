#include "commands.h"
#include "core/platform.h"
#include "jobs/batch/render_batch.h"
#include "jobs/batch/slurm.h"
#include "jobs/batch/trace.h"

namespace tonemill {
namespace {

/// An option whose text `parse` turns into `value`.
template <class Target, class Parse>
CLI::Option* add_parsed(CLI::App& command, const char* name, Target& value, Parse parse, const char* type,
                        const char* help) {
  return command
      .add_option_function<std::string>(
          name, [&value, parse](const std::string& typed) { value = parse(typed); }, help)
      ->type_name(type);
}

void add_picture_options(CLI::App& command, RenderJob& job) {
  command.add_option("input", job.inputs, "Images, folders, globs, or sequences such as shot.####.exr")
      ->required()
      ->type_name("FILE");
  command
      .add_option("-o,--output", job.output,
                  "A .png, .jpg, .tif, .exr, .pfm, .dds or .avif, with #### or * for several; a folder; an "
                  ".mp4 or .mov")
      ->required()
      ->type_name("FILE");
  add_input_options(command, job.input);
  command.add_option("--element", job.elements, "A Corona element to write; repeatable, and * is all")
      ->type_name("NAME")
      ->allow_extra_args(false);
  command.add_flag("--samples", job.inputs_are_samples,
                   "The inputs are one sample each of the same pixels, for the resolve stage");
  add_parsed(command, "--size", job.size, SizeRequest::parse, "WxH|W|xH|N%",
             "Resize in linear light, before the look");
  command.add_option("--depth", job.depth_bits, "Bits: 8, 10 or 16 in a PNG; 16 or 32 in an EXR")
      ->type_name("BITS");
  command.add_flag_callback(
      "--no-dither", [&job] { job.dither = false; }, "Round to the nearest code");
  add_parsed(command, "--alpha", job.alpha, alpha_policy_named, "auto|keep|flatten",
             "auto keeps it unless it is opaque or would hide light");
  command.add_option_function<int>("--threads", limit_threads, "At most this many; by default, all")
      ->check(CLI::Range(1, 4096))
      ->type_name("N");
  command.add_option("--sdr", job.sdr_output, "Beside an HDR10 output, write its SDR capture")
      ->type_name("FILE");
  command.add_option("--sdr-lut", job.sdr_table, "The Xbox table to make that capture with")
      ->type_name("FILE");
  add_look_options(command, job.look);
}

void add_batch_options(CLI::App& command, BatchJob& job) {
  add_picture_options(command, job.each);
  const auto ranged = [](const char* name, double low, double high) {
    return [=](const std::string& typed) {
      const std::optional<double> number = parse_number(typed);
      if (!(number >= low && number <= high))
        wrong_call("{} is '{}', but must be from {} to {}", name, excerpt(typed), low, high);
      return *number;
    };
  };
  const auto cuts = [](const std::string& typed) {
    return typed == "none" ? std::vector<FrameNumber>() : parse_frames(typed);
  };
  const auto trace_name = [](const std::string& name) { return check_trace_name(name), std::string(); };
  command.option_defaults()->group("Batches and sequences");
  command.add_option("--format", job.format, "The extension, when -o is a folder; by default png")
      ->type_name("EXT");
  add_parsed(command, "--frames", job.frames, parse_frames, "1-100,200-300x2",
             "Only these frames, as they are in a whole run");
  add_parsed(command, "--shard", job.shard, Shard::parse, "K/N", "Only the Kth of N shares, from 1");
  command.add_flag("--resume", job.resume, "Skip the outputs that are up to date");
  command.add_flag("--json", job.json, "A line of JSON for each file, for scripts");
  command.add_flag("--stills", job.stills, "Never take numbered files for a sequence");
  command.option_defaults()->group("Exposure over time");
  add_parsed(command, "--fps", job.frames_per_second, ranged("--fps", 0.01, 1000), "RATE",
             "Frames a second; by default 24");
  command.add_flag("--lock-exposure", job.adaptation.is_locked, "Hold every meter at the sequence's mean");
  command
      .add_option("--lock-frame", job.adaptation.lock_frame,
                  "Hold every meter at what it reads in this frame")
      ->type_name("N");
  add_parsed(command, "--cuts", job.adaptation.cuts, cuts, "N,N...|none",
             "The frames that start a shot; --exposure auto finds them");
  add_parsed(command, "--to-hour", job.to_hour, ranged("--to-hour", 0, 24), "HOUR",
             "Sweep a game's look from --hour to this");
  command.add_option("--trace", job.traces, "Write the exposure as a .csv, or plot it as a .png; repeatable")
      ->type_name("FILE")
      ->allow_extra_args(false)
      ->check(trace_name);
  command
      .add_option("--readings", job.readings_folder,
                  "Keep the meters' measurements here, for other shards and runs")
      ->type_name("FOLDER");
  command.add_flag("--meter-only", job.meter_only, "Write the readings and traces, and no picture");
}

/// As they were typed, without those that `submit` gives to each step itself.
Names options_to_forward(const CLI::App& command) {
  const Names own{"output", "fps", "trace", "resume"};
  Names options;
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_lnames().empty() || option->get_group() == "Slurm" ||
        std::ranges::count(own, option->get_lnames()[0]) > 0)
      continue;
    for (const std::string& value : option->results())
      options.push_back(fmt::format("--{}={}", option->get_lnames()[0], value));
  }
  return options;
}

}  // namespace

void add_render(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("render", "Turn HDR images and sequences into pictures or a video");
  add_batch_options(command, state_for<BatchJob>(command, [](BatchJob& job) {
                      catch_interrupts();
                      if (!render_batch(job, console())) throw CLI::RuntimeError(status_failed);
                    }));
}

void add_submit(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("submit", "Render a sequence on a Slurm farm");
  const auto job = std::make_shared<SlurmJob>();
  command.callback([job, &command] {
    job->render_options = options_to_forward(command);
    submit_to_slurm(*job, console());
  });
  add_batch_options(command, job->batch);
  command.option_defaults()->group("Slurm");
  command.add_option("--shards", job->shards, "Tasks in each array; by default one for 25 frames")
      ->check(CLI::PositiveNumber)
      ->type_name("N");
  command.add_option("--encode", job->encode, "Make this video of the frames, once they are all done")
      ->type_name("FILE");
  command
      .add_option("--job-folder", job->folder,
                  "For the script, the logs and the readings; every node must see it")
      ->type_name("FOLDER");
  command
      .add_option("--sbatch", job->sbatch_options,
                  "An option for every step, as in --sbatch=--partition=cpu; repeatable")
      ->type_name("OPTION")
      ->allow_extra_args(false);
  command.add_flag("--dry-run", job->dry_run, "Print the sbatch commands instead");
}

}  // namespace tonemill
