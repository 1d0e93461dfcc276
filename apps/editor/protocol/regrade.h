#pragma once

// Another look under the user's own changes.

#include "look/look.h"

namespace tonemill::page {

/// A built-in look, with the stops that it needs if it is made for light in other units.
Look built_in_for_showing(const std::string& name);

/// `other`, with what `look` has been given since it was `base`. Its tone mapper, and the stages that are
/// only a part of one program's chain, stay behind.
Look regraded(const Look& look, const Look& base, Look other);

/// Only what says how pictures are read: the layer, the denoising, the lights and each picture's own
/// settings.
void carry_reading(const Look& look, const Look& base, Look& other);

/// What counts as the base of a look from a file: its own stages are the user's grade, but for a program's
/// chain.
Look base_of_saved(Look look);

}  // namespace tonemill::page
