#pragma once

// .cube, in Adobe's and Resolve's dialects and any mix of them. OpenColorIO 2.1 refuses some real files, and
// reads decimal commas as black.

#include <string>
#include <string_view>

#include "core/lut.h"

namespace tonemill {

Lut parse_cube(std::string_view text);

/// A 3D table alone, which every reader takes.
std::string cube_text(const Table& cube, const Names& comments);

/// The same behind a curve from linear light, in Resolve's dialect.
std::string cube_text(const Lut::Log& shaper, const Table& cube, const Names& comments);
/// That curve's entries, which are even in light.
int shaper_curve_size(const Lut::Log& shaper);

/// Curves, a cube, or curves and then a cube, in Resolve's dialect, with the table's usual settings.
std::string shaped_cube_text(const Lut& lut);

/// A comment by which a file that we baked tells the `lut` stage what it takes and gives.
std::string settings_comment(const Names& settings);
Names settings_in_comment(std::string_view text);

}  // namespace tonemill
