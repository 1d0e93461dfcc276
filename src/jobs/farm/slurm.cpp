#include "jobs/farm/slurm.h"

#include <algorithm>
#include <chrono>

#include "core/platform.h"
#include "core/process.h"
#include "jobs/farm/steps.h"

namespace tonemill {
namespace {

/// Names reach it as arguments, so none of their text is ever read by a shell or by sbatch.
constexpr std::string_view slurm_script = R"(#!/bin/sh
# One step of a Tonemill job. Arguments: the folder to work in, the number of shards, the program, its options.
cd -- "$1" || exit
shards=$2 program=$3
shift 3
[ "$shards" = 0 ] || set -- "{}" "$@"
exec "$program" render "$@"
)";

/// In the names of its logs, sbatch expands % and drops backslashes.
std::string log_name(const Path& folder, const FarmStep& step) {
  std::string name;
  for (const char letter : with_forward_slashes(folder)) {
    if (letter == '\\')
      fail({"choose another with", {"job_folder"}},
           "Slurm cannot write logs under {}, for the backslash in it", folder.string());
    name.append(letter == '%' ? 2 : 1, letter);
  }
  return fmt::format("{}/{}{}.log", name, step.name, step.shards > 0 ? "-%a" : "");
}

Names sbatch_command(const SlurmJob& job, const FarmStep& step, const Path& script,
                     const std::string& previous_id, const Names& sbatch_options) {
  Names command{"sbatch",
                "--parsable",
                "--requeue",
                "--open-mode=append",
                "--chdir=/",
                "--job-name=tonemill-" + step.name,
                "--output=" + log_name(script.parent_path(), step)};
  if (step.shards > 0) command.push_back(fmt::format("--array=1-{}", step.shards));
  if (!previous_id.empty()) {
    append(command,
           {fmt::format("--dependency={}:{}", step.needs_success ? "afterok" : "afterany", previous_id),
            "--kill-on-invalid-dep=yes"});
  }
  append(command, sbatch_options);
  append(command, {script.string(), std::filesystem::current_path().string(), std::to_string(step.shards),
                   own_program().string()});
  for (const Option& option : step.options) command.push_back(job.as_argument(option));
  command.emplace_back("--");
  append(command, step.sources);
  return command;
}

}  // namespace

void submit_to_slurm(const SlurmJob& job, const Listener& listener,
                     const std::function<void(const std::string&)>& print) {
  const auto now = std::chrono::duration_cast<std::chrono::milliseconds>(
      std::chrono::system_clock::now().time_since_epoch());
  const Path folder = absolute_path(job.folder.value_or(fmt::format("tonemill-job-{}", now.count())));
  const Path script = folder / "step.sh";
  Reporter reporter(listener);
  const FarmPlan plan = plan_farm(job, folder, reporter);
  for (const FarmStep& step : plan.steps) log_name(folder, step);
  if (job.dry_run) {
    for (const FarmStep& step : plan.steps)
      print(shell_words(sbatch_command(job, step, script, &step == plan.steps.data() ? "" : "JOB",
                                       job.sbatch_options)) +
            "\n");
    return;
  }

  OutputFiles({}, job.render.options.output.overwrite)
      .write_text(script,
                  fmt::format(slurm_script, job.as_argument({"shard", "$SLURM_ARRAY_TASK_ID/$shards"})));
  plan.copy_look();
  reporter.note({Note::Kind::output, {"the script and the logs are in " + folder.string()}});
  std::string previous_id;
  Names sbatch_options = job.sbatch_options;
  for (const FarmStep& step : plan.steps) {
    const Origin origin{
        fmt::format("the {} step{}", step.name, previous_id.empty() ? "" : " (those before it stay queued)")};
    const std::string reply = origin.blame([&] {
      return Process(sbatch_command(job, step, script, previous_id, sbatch_options)).finish().output;
    });
    const std::vector<std::string_view> id_and_cluster = split(trim(reply), ";");
    previous_id = id_and_cluster[0];
    // Given several clusters, sbatch chooses for each job, but an id means something on one only.
    if (id_and_cluster.size() > 1 && &step == plan.steps.data())
      sbatch_options.push_back(fmt::format("--clusters={}", id_and_cluster[1]));
    if (!parse_number(previous_id)) fail("sbatch gave no job id for the {} step", step.name);
    print(fmt::format("{} {}\n", step.name, previous_id));
  }
}

}  // namespace tonemill
