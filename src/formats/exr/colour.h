#pragma once

// What an EXR's header says of its colours.

#include <OpenEXR/ImfForward.h>

#include "formats/image_file.h"

namespace tonemill {

/// By the ASWF Color Interop Forum's recommendation 04: the ACES flag, then the id, then the chromaticities.
/// After those comes a renderer's own attribute. What a part does not say, the first part may.
void read_exr_signal(const Imf::Header& part, const Imf::Header& first_part, ImageFile& image);

void write_exr_signal(const Signal& signal, Imf::Header& header);

/// Whether an attribute is one of those.
bool is_exr_colour_attribute(const std::string& name);

}  // namespace tonemill
