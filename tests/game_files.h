#pragma once

// Small FromSoftware containers, built from their documented layouts.

#include <functional>
#include <string>

#include "formats/fromsoft/gparam.h"
#include "graph/evaluate.h"

namespace tonemill::test {

/// Version 5. Integer fields are i32 and the others f32.
std::string gparam_bytes(const Gparam& gparam);

/// 16 x 256 RGBA, whose texel for (r, g, b), from 0 to 1, is `grade`'s.
std::string strip_dds(const std::function<Triple(const Triple&)>& grade);

std::string tpf_bytes(const std::vector<std::pair<std::string, std::string>>& names_and_dds);

}  // namespace tonemill::test
