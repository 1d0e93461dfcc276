#pragma once

// The catalogue and looks, put into words.

#include <string>

#include "products/look_choice.h"

namespace tonemill {

std::string list_looks();
std::string list_devices();
std::string list_stages();
std::string describe_stage(const std::string& type);

/// docs/stages.md.
std::string stage_reference_page();

/// What a look does, stage by stage.
std::string explain(const LookOptions& options, const InputFiles& files = {});

}  // namespace tonemill
