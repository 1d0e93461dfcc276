#pragma once

#include "stages/stage.h"

namespace tonemill::stages {

inline constexpr const char* fromsoft_observed =
    "Sekiro's and Elden Ring's shaders, as Kalmarv/engine-wiki describes them";
inline constexpr const char* fromsoft_read = "AKJama/sekiro-rs, a static reading of Sekiro's code";

inline constexpr const char* fromsoft_decompiled = "the games' shaders, as decompiled in clshortfuse/renodx";

/// Among `WorkingPicture::constants`.
inline constexpr const char* reinhard_contrast_constant = "ReinhardContrast";

/// The weights of the games' colour matrix and bright pass.
inline Value yebis_weights() { return rgb(0.29891, 0.58661, 0.11448); }

/// From the smallest level up, each gains `smooth` times the one below. Gives the largest, divided by the
/// sum of the weights, so that a flat picture comes back as it went in.
Raster climb_levels(Plan& plan, const std::vector<Raster>& levels, const Value& smooth);

}  // namespace tonemill::stages
