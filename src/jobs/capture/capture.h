#pragma once

#include <optional>

#include "core/files.h"
#include "core/text.h"

namespace tonemill {

struct CaptureJob {
  Path chart;
  Names results = {};
  std::vector<double> values = {};  ///< Of one parameter, for each of several results.
  std::optional<std::string> baseline = {};
  std::optional<std::string> space = {};  ///< What the results hold, whatever their tags say.
  Path output = {};
  bool overwrite = false;
};

/// Writes the look, with any table and a plot beside it. Returns the report, a line for each fact.
Names capture(const CaptureJob& job);

}  // namespace tonemill
