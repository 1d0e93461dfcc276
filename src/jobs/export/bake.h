#pragma once

#include <optional>
#include <string>

#include "engine/table_look.h"
#include "products/look_choice.h"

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
  bool overwrite = false;
  std::optional<std::string> shaper_primaries = {};
  std::optional<std::string> base = {};  ///< An OpenColorIO config, to a copy of which the view is added.
  std::optional<int> most_size = {};     ///< Where a reader takes less than the format allows.
};

Names bake_target_names();
/// With its dot.
std::string bake_target_extension(const std::string& target);

/// Those that it may write.
std::vector<Path> files_of_bake(const BakeJob& job);

/// Writes the table, reads it back and measures it. Returns the report, a note for each fact.
Notes bake(const BakeJob& job, const InputFiles& files = {});

}  // namespace tonemill
