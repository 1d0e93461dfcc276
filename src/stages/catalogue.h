#pragma once

#include <string_view>
#include <vector>

#include "stages/stage.h"

namespace tonemill {

const std::vector<Stage>& catalogue();

/// An unknown type is an error that suggests the nearest.
const Stage& stage_of_type(std::string_view type);

std::string name_of(Fidelity fidelity);
/// What takes a look to an HDR display when its tone mapper has no form for one.
const Stage& general_hdr_stage();

std::string name_of(Role role);

}  // namespace tonemill
