#pragma once

#include "engine/output_files.h"
#include "formats/corona/conf.h"
#include "tonemill/options.h"

namespace tonemill {

/// Writes a .cxr: every channel of the merged renders, still raw, under a header with the changed settings.
Notes write_raw_render(const Names& paths, const Names& weights, const ImportOptions& options,
                       const Path& output, const InputFiles& files, const OutputFiles& outputs);

}  // namespace tonemill
