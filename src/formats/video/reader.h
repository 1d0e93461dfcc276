#pragma once

#include "formats/video/probe.h"

namespace tonemill {

inline constexpr std::string_view video_extensions =
    ".mp4 .m4v .mov .mkv .webm .avi .ts .m2ts .mts .mxf .mpg .mpeg .wmv .flv .ogv .ivf .nut .y4m .h264 .hevc "
    ".h265";

struct ClipFrame {
  ImageFile picture;
  std::int64_t ticks;  ///< From the file's start.
  Ratio tick_seconds;

  [[nodiscard]] double seconds() const { return static_cast<double>(ticks) * tick_seconds.value(); }
};

/// Every frame of a clip, upright, through a pipe from the ffmpeg program.
class ClipReader {
 public:
  explicit ClipReader(ClipProbe probe, double from_seconds = 0);

  /// None after the last. A clip that is cut short or damaged fails then.
  std::optional<ClipFrame> next();

 private:
  ClipProbe probe_;
  Process ffmpeg_;
  NutReader stream_;
};

/// The first frame at or after that time.
ImageFile frame_of_clip(const Path& path, double seconds);

}  // namespace tonemill
