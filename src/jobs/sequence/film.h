#pragma once

#include "engine/input_files.h"
#include "jobs/sequence/clips.h"

namespace tonemill {

/// Whether numbered files are a film's frames, rather than stills from several cameras or several shots. They
/// are if they are named as only frames are, or are a long run of one scene.
bool are_frames(const Clip& numbered, const InputOptions& options, const InputFiles& files);

}  // namespace tonemill
