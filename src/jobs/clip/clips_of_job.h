#pragma once

#include "engine/input_files.h"
#include "jobs/render.h"
#include "jobs/reporter.h"

namespace tonemill {

/// Renders the clips that a job wants whole. Returns the job for the rest of its sources, of which there may
/// be none.
RenderJob render_clips(const RenderJob& job, const InputFiles& files, Reporter& reporter);

/// The name for a folder's clips. Beside pictures, they become MP4.
Path name_for_clips(const RenderJob& job);

}  // namespace tonemill
