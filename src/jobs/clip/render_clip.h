#pragma once

#include "jobs/picture.h"
#include "jobs/reporter.h"

namespace tonemill {

/// Every frame of the job's one source, to a video or to numbered pictures.
void render_clip(PictureJob job, const Destination& destination, const OutputFiles& outputs,
                 Reporter& reporter);

}  // namespace tonemill
