#pragma once

#include "core/lut.h"

namespace tonemill {

/// A view as tables that give 99 % of the test colours within `max_error_codes` of the library, or an error.
/// Fills in the view's defaults.
Lut checked_ocio_view(OcioView& view, double max_error_codes);

}  // namespace tonemill
