#pragma once

#include "engine/input_files.h"
#include "jobs/render.h"
#include "jobs/reporter.h"

namespace tonemill {

/// Converts what lies in the job's folders and what arrives there, until it is interrupted.
void watch_folders(const RenderJob& job, const InputFiles& files, Reporter& reporter);

}  // namespace tonemill
