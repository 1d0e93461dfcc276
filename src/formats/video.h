#pragma once

#include "core/process.h"
#include "formats/image_file.h"

namespace tonemill {

// Video through the ffmpeg program. We make the Y'CbCr samples ourselves, so it only compresses and tags
// them.

/// What a name's extension asks for, if that is a video.
const OutputFormat* video_format_of(const Path& path);

/// One picture in narrow-range planes. Odd sizes grow by a copy of the last row or column.
struct VideoFrame {
  Extent extent;
  Signal signal;
  double pixel_aspect = 1;
  int depth_bits = 8;
  bool halves_chroma_rows = true;
  std::string planes = {};

  static VideoFrame of(const OutputFormat& format, const OutputImage& image);
};

class VideoFile {
 public:
  VideoFile(const Path& path, double frames_per_second);

  /// The first frame settles the size and the colours, and a later one that differs is refused.
  void check(const VideoFrame& frame) const;
  void add(const VideoFrame& frame);
  void commit();

 private:
  AtomicFile file_;
  double frames_per_second_;
  std::string kind_;
  std::optional<Process> ffmpeg_;
};

}  // namespace tonemill
