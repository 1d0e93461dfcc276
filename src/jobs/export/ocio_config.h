#pragma once

#include "jobs/export/bake.h"

namespace tonemill {

/// Beside the config.
Path table_of_view(const BakeJob& job, bool is_hdr);

/// A config in which the look is a view, for an sRGB display and, if it has a tone mapper, for an HDR10 one.
Notes bake_ocio_config(const BakeJob& job, const InputFiles& files);

}  // namespace tonemill
