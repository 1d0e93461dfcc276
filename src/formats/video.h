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

struct VideoTime {
  double frames_per_second = 24;
  std::optional<std::string> timecode = {};  ///< Of the first frame.
};

class VideoFile {
 public:
  VideoFile(AtomicFile& file, VideoTime time) : file_(file), time_(std::move(time)) {}

  /// The first frame settles the size and the colours, and a later one that differs is refused.
  void check(const VideoFrame& frame) const;
  void add(const VideoFrame& frame);
  /// Fails unless the file is whole. It is then ready to be committed.
  void finish();

 private:
  AtomicFile& file_;
  VideoTime time_;
  std::string kind_;
  std::optional<Process> ffmpeg_;
};

}  // namespace tonemill
