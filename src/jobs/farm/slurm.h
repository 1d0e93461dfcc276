#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "jobs/render.h"

namespace tonemill {

struct SlurmJob {
  RenderJob render = {};
  /// The same as it was typed, without the sources and the output.
  std::vector<Option> typed_options = {};
  /// Makes an argument of the program's command `render`.
  std::function<std::string(const Option&)> as_argument = {};

  std::optional<int> shards = {};
  std::optional<std::string> encode = {};
  std::optional<std::string> folder = {};  ///< For the script, the logs, the look and the meters' readings.
  Names sbatch_options = {};
  bool dry_run = false;
};

/// Submits the steps, each after the one before: meter, scan, render, and encode. `print` gets their job ids,
/// or in a dry run, which makes nothing, their commands.
void submit_to_slurm(const SlurmJob& job, const Listener& listener,
                     const std::function<void(const std::string&)>& print);

}  // namespace tonemill
