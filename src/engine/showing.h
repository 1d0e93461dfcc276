#pragma once

#include "engine/input_files.h"
#include "look/look.h"

namespace tonemill {

/// For showing looks side by side. Some are for light in other units, such as cd/m², and give an ordinary
/// render next to black. Returns the whole stops that bring mid grey out as mid grey, or 0 for a look that
/// is near enough.
int stops_to_show(const Look& look, const InputFiles& files);

/// Adds those stops as a stage of their own, after any exposure that the look starts with.
void expose_for_showing(Look& look, int stops);

}  // namespace tonemill
