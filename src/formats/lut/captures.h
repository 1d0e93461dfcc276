#pragma once

#include "core/lut.h"

namespace tonemill {

// A .captures file: .cube tables one after another, each under a line "# captured at VALUE".

bool holds_captures(std::string_view text);
Lut parse_captured_table(std::string_view text, int index);
std::string captured_table_text(double value, const Lut& table);

}  // namespace tonemill
