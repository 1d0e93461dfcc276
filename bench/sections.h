#pragma once

#include "core/files.h"

namespace tonemill::bench {

struct Setup {
  Path programs;
  std::string frame;
  Path scratch;
};

/// The fastest way found to make ffmpeg tone-map to sRGB.
inline constexpr const char* ffmpeg_filter =
    "tonemap=hable,zscale=tin=linear:t=iec61966-2-1:pin=bt709:p=bt709:min=gbr:m=gbr:rin=pc:r=pc,format=gbrp,"
    "format=rgb24";

/// A sequence's rate and memory, and a very large still.
void sequences(const Setup& setup);

/// An HDR10 clip to SDR, beside a plain transcode and ffmpeg's own tone mapping.
void clips(const Setup& setup);

}  // namespace tonemill::bench
