#pragma once

#include <optional>
#include <string>

#include "jobs/look_choice.h"
#include "jobs/table_look.h"

namespace tonemill {

struct BakeJob {
  LookOptions look = {};
  std::string target = {};
  Path output = {};
  std::optional<int> size = {};
  std::optional<std::string> shaper = {};
  std::optional<double> max_error = {};  ///< The worst ΔE ITP to accept.
  std::optional<double> paper_white_nits = {};
  PointwiseOptions pointwise = {};
};

Names bake_target_names();
/// With its dot.
std::string bake_target_extension(const std::string& target);

/// Writes the table, reads it back and measures it. Returns the report, a line for each fact.
Names bake(const BakeJob& asked);

}  // namespace tonemill
