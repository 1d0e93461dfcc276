#pragma once

#include "jobs/batch/batch.h"

namespace tonemill {

struct SlurmJob {
  BatchJob batch = {};
  /// The same as `render` takes it, without the output.
  Names render_options = {};
  std::optional<int> shards = {};
  std::optional<std::string> encode = {};
  std::optional<std::string> folder = {};  ///< For the script, the logs and the meters' readings.
  Names sbatch_options = {};

  bool dry_run = false;
};

/// Submits the steps, each after the one before: meter, scan, render, and encode. Prints their job ids.
void submit_to_slurm(const SlurmJob& job, const Console& console);

}  // namespace tonemill
