#pragma once

#include "core/text.h"

namespace tonemill {

/// Does what CoronaImageCmd would with these arguments. Returns whether every file was done.
bool run_corona_command(const Names& arguments);

}  // namespace tonemill
