#pragma once

#include "jobs/sequence/batch.h"

namespace tonemill {

void render_batch(const RenderJob& job, const InputFiles& files, Reporter& reporter);

}  // namespace tonemill
