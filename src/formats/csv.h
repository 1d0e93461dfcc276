#pragma once

#include <string_view>
#include <vector>

namespace tonemill {

/// The first three columns of each row, one row after another. Columns are divided by commas, semicolons,
/// tabs or spaces. Titles, a header, comments and empty rows are skipped.
std::vector<float> read_rgb_csv(std::string_view text);

}  // namespace tonemill
