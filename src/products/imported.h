#pragma once

#include "look/look.h"

namespace tonemill {

struct Imported {
  Look look;
  Names notes = {};  ///< What was found, and what could not be applied, a line each.
};

}  // namespace tonemill
