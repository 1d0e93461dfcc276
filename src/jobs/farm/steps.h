#pragma once

#include <functional>
#include <string>
#include <vector>

#include "jobs/farm/slurm.h"
#include "jobs/sequence/batch.h"

namespace tonemill {

/// One run of `render`, which starts when the one before has ended.
struct FarmStep {
  std::string name;
  int shards;  ///< None for a step that is one job.
  std::vector<Option> options;
  Names sources;
  bool needs_success = false;  ///< Of the step before. Rendering does not: it measures whatever was not.
};

struct FarmPlan {
  std::vector<FarmStep> steps;
  /// Copies the look's files into the job's folder, where the steps read them, so that all have one look.
  std::function<void()> copy_look;
};

/// This checks the job, and writes nothing.
FarmPlan plan_farm(const SlurmJob& job, const Path& folder, Reporter& reporter);

}  // namespace tonemill
