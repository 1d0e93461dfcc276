#pragma once

#include "formats/video/writer.h"
#include "jobs/sequence/metering.h"

namespace tonemill {

/// The rate of the batch's one sequence, and the time code of the first frame that is wanted.
VideoTime video_time_of(Batch& batch);

/// Keeps time: a frame that is missing or bad shows the one before it, or at the start the first good one.
void render_video(Batch& batch);

/// If they had to be made even.
Notes notes_on_sides(const VideoFrame& frame, const Pipeline& pipeline);

}  // namespace tonemill
