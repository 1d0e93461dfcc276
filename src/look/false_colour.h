#pragma once

#include <array>
#include <vector>

#include "stages/context.h"

namespace tonemill {

struct FalseColour {
  double below_stops;  ///< From mid grey.
  std::array<double, 3> colour;
};

/// In sRGB, from the darkest band up.
const std::vector<FalseColour>& false_colours();

void paint_false_colours(WorkingPicture& picture);

}  // namespace tonemill
