#include "jobs/batch/slurm.h"

#include <algorithm>
#include <chrono>

#include "core/platform.h"
#include "core/process.h"
#include "formats/video.h"
#include "jobs/batch/metering.h"

namespace tonemill {
namespace {

/// Names reach it as arguments, so none of their text is ever read by a shell or by sbatch.
constexpr std::string_view slurm_script = R"(#!/bin/sh
# One step of a Tonemill job. Arguments: the folder to work in, the number of shards, the program, its options.
cd -- "$1" || exit
shards=$2 program=$3
shift 3
[ "$shards" = 0 ] || set -- --shard "$SLURM_ARRAY_TASK_ID/$shards" "$@"
exec "$program" render "$@"
)";

struct SlurmStep {
  std::string name;
  int shards;  ///< None for a step that is one job.
  Names options;
  bool needs_success = false;  ///< Of the step before. Rendering does not: it measures whatever was not.
};

Names joined(Names first, const Names& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

/// The frames that the render step writes, as one name.
std::string rendered_frames(const Batch& batch) {
  const Path& typed = batch.job.each.output;
  const std::optional<FramePattern> pattern = FramePattern::typed(typed) && typed.has_extension()
                                                  ? FramePattern::typed(typed)
                                                  : FramePattern::of_file(batch.wanted[0]->output);
  if (batch.clips.size() > 1 || !batch.clips[0].sequence || !pattern)
    wrong_call("--encode takes one sequence");
  return pattern->text();
}

std::vector<SlurmStep> slurm_steps(const SlurmJob& job, const Path& folder, const Console& console) {
  BatchJob frames = job.batch;
  std::optional<std::string> video = job.encode;
  if (video_format_of(frames.each.output) != nullptr) {
    if (video) wrong_call("-o is a video already, so it goes with no --encode");
    video = std::exchange(frames.each.output, folder / "frames" / "frame.####.png").string();
    frames.frames_per_second = frames.frames_per_second.value_or(frames.adaptation.frames_per_second);
  }
  if (video && video_format_of(*video) == nullptr) wrong_call("--encode writes an .mp4 or a .mov");
  Batch batch(frames, console);
  const Metering metering = metering_of(batch);  // Which also checks the look.

  constexpr int frames_per_shard = 25;
  constexpr int most_shards = 1000;  // Slurm's usual MaxArraySize is 1001.
  const auto count = static_cast<int>(batch.wanted.size());
  const int shards =
      std::min(job.shards.value_or(std::min((count - 1) / frames_per_shard + 1, most_shards)), count);
  Names common{"--output=" + frames.each.output.string(), "--readings=" + (folder / "readings").string()};
  if (frames.frames_per_second) common.push_back(fmt::format("--fps={}", *frames.frames_per_second));
  const Names rest = joined(joined(common, job.render_options), joined({"--"}, frames.each.inputs));

  Names scan{"--meter-only"};
  for (const std::string& trace :
       frames.traces.empty() ? Names{(folder / "trace.csv").string()} : frames.traces)
    scan.push_back("--trace=" + trace);
  std::vector<SlurmStep> steps;
  if (metering.has_meters || metering.has_peak)
    steps.push_back({"meter", shards, joined({"--meter-only"}, rest)});
  if (metering.has_meters) steps.push_back({"scan", 0, joined(scan, rest)});
  steps.push_back({"render", shards, joined({"--resume"}, rest)});
  if (!video) return steps;
  Names encode{"--look=as-is", "--output=" + *video,
               fmt::format("--fps={}", batch.job.adaptation.frames_per_second)};
  std::ranges::copy_if(job.render_options, std::back_inserter(encode), [](const std::string& option) {
    return option.starts_with("--frames=") || option == "--depth=10";
  });
  steps.push_back({"encode", 0, joined(encode, {"--", rendered_frames(batch)}), true});
  return steps;
}

/// In the names of its logs, sbatch expands % and drops backslashes.
std::string log_name(const Path& folder, const SlurmStep& step) {
  std::string name;
  for (const char letter : folder.string()) {
    if (letter == '\\')
      fail("Slurm cannot write logs under {}, for the backslash in it; choose another --job-folder",
           folder.string());
    name.append(letter == '%' ? 2 : 1, letter);
  }
  return fmt::format("{}/{}{}.log", name, step.name, step.shards > 0 ? "-%a" : "");
}

}  // namespace

void submit_to_slurm(const SlurmJob& job, const Console& console) {
  if (job.batch.shard || job.batch.meter_only || job.batch.readings_folder ||
      job.batch.each.inputs_are_samples)
    wrong_call("submit takes none of --shard, --meter-only, --readings and --samples");
  const auto now = std::chrono::duration_cast<std::chrono::milliseconds>(
      std::chrono::system_clock::now().time_since_epoch());
  const Path folder =
      std::filesystem::absolute(job.folder.value_or(fmt::format("tonemill-job-{}", now.count())));
  const std::vector<SlurmStep> steps = slurm_steps(job, folder, console);
  const Path script = folder / "step.sh";
  for (const SlurmStep& step : steps) log_name(folder, step);
  make_folder(folder);
  write_file(script, slurm_script);
  console.say("the script and the logs are in " + folder.string());

  std::string previous;
  Names sbatch_options = job.sbatch_options;
  for (const SlurmStep& step : steps) {
    Names command{"sbatch",
                  "--parsable",
                  "--requeue",
                  "--open-mode=append",
                  "--chdir=/",
                  "--job-name=tonemill-" + step.name,
                  "--output=" + log_name(folder, step)};
    if (step.shards > 0) command.push_back(fmt::format("--array=1-{}", step.shards));
    if (!previous.empty())
      command = joined(
          command, {fmt::format("--dependency={}:{}", step.needs_success ? "afterok" : "afterany", previous),
                    "--kill-on-invalid-dep=yes"});
    command =
        joined(joined(command, sbatch_options), {script.string(), std::filesystem::current_path().string(),
                                                 std::to_string(step.shards), own_program().string()});
    command = joined(command, step.options);
    if (job.dry_run) {
      console.print(shell_words(command) + "\n");
      previous = "JOB";
      continue;
    }
    const std::string reply = Origin{fmt::format("the {} step{}", step.name,
                                                 previous.empty() ? "" : " (those before it stay queued)")}
                                  .blame([&] { return Process(command).finish(); });
    const std::vector<std::string_view> id_and_cluster = split(trim(reply), ";");
    previous = id_and_cluster[0];
    // Given several clusters, sbatch chooses for each job, but an id means something on one only.
    if (id_and_cluster.size() > 1 && &step == steps.data())
      sbatch_options.push_back(fmt::format("--clusters={}", id_and_cluster[1]));
    if (!parse_number(previous)) fail("sbatch gave no job id for the {} step", step.name);
    console.print(fmt::format("{} {}\n", step.name, previous));
  }
}

}  // namespace tonemill
