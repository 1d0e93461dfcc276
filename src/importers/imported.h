#pragma once

#include "look/look.h"

namespace tonemill {

struct Imported {
  Look look;
  Names notes = {};  ///< What was found, and what could not be applied, a line each.
};

/// The shortest decimal that gives the same float: 1.45, not 1.4500000477.
inline double shortest(double number) { return *parse_number(fmt::format("{}", static_cast<float>(number))); }

}  // namespace tonemill
