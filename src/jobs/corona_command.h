#pragma once

#include "jobs/console.h"

namespace tonemill {

/// Does what CoronaImageCmd would with these arguments. Returns whether every file was done.
bool run_corona_command(const Names& arguments, const Console& console);

}  // namespace tonemill
