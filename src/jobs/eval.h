#pragma once

#include <span>
#include <string>
#include <vector>

#include "jobs/look_choice.h"

namespace tonemill {

/// The value after a look's last stage, for colours that are already in its input signal. Three numbers each.
std::vector<double> evaluate_colours(const Look& look, Backend backend, std::span<const float> colours);

/// CSV in, and one `r,g,b` line out for each row.
std::string evaluate_csv(const LookOptions& options, const std::function<std::string()>& read_csv);

}  // namespace tonemill
