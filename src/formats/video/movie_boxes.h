#pragma once

// What is checked and changed in an MP4 or a MOV once ffmpeg has written it.

#include "core/files.h"
#include "formats/metadata/light_levels.h"

namespace tonemill {

/// Whether its boxes fill the file exactly, with the index among them. After a write that failed, ffmpeg 5.1
/// still exits with 0.
bool is_whole_movie(const Path& path);

/// A clip's levels are known only at its end, and ffmpeg takes them only at its start. So the video track is
/// given this long name, and the levels then take the place of its tail, which moves no picture in the file.
std::string track_name_with_room();
void put_light_levels(const Path& path, const LightLevels& levels, const Signal& signal);

}  // namespace tonemill
