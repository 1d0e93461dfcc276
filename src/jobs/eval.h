#pragma once

#include <span>
#include <string>
#include <vector>

#include "products/look_choice.h"

namespace tonemill {

/// The value after a look's last stage, for colours that are already in its input signal. Three numbers each.
std::vector<double> evaluate_colours(const Look& look, std::span<const float> colours,
                                     const InputFiles& files);

/// CSV in, and one `r,g,b` line out for each row.
std::string evaluate_csv(const LookOptions& options, const Session& session,
                         const std::function<std::string()>& read_csv);

}  // namespace tonemill
