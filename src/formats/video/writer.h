#pragma once

// Video through the ffmpeg program. We make the Y'CbCr samples ourselves, so it only compresses and tags
// them.

#include "formats/video/reader.h"

namespace tonemill {

/// What a name's extension asks for, if that is a video.
const OutputFormat* video_format_of(const Path& path);

inline constexpr const char* video_codec_with_alpha = "prores-4444";

inline bool codec_keeps_alpha(const std::optional<std::string>& codec) {
  return lower_case(codec.value_or("")) == video_codec_with_alpha;
}

/// One picture in narrow-range planes. Odd sizes grow by a copy of the last row or column.
struct VideoFrame {
  VideoPlanes planes;
  Signal signal;
  double pixel_aspect = 1;
  std::string codec = {};
  std::optional<int> quality = {};
  LightLevels levels = {};  ///< If it is PQ.

  static VideoFrame of(const OutputFormat& format, const OutputImage& image);
};

struct VideoTime {
  double frames_per_second = 24;
  std::optional<std::string> timecode = {};  ///< Of the first frame.
};

/// The clip that a video is made from. It gives the sound, the credits and the clock.
struct SourceClip {
  ClipProbe probe;
  Ratio tick_seconds;
  bool keeps_location = false;
};

class VideoFile {
 public:
  VideoFile(AtomicFile& file, VideoTime time, std::optional<SourceClip> clip = {})
      : file_(file), time_(std::move(time)), clip_(std::move(clip)) {}

  /// The first frame settles the size and the colours, and a later one that differs is refused.
  void check(const VideoFrame& frame) const;
  /// At that time by the clip's clock, or else a frame after the last.
  void add(const VideoFrame& frame, std::optional<std::int64_t> ticks = {});
  /// Fails unless the file is whole. It is then ready to be committed.
  void finish();

 private:
  void start(const VideoFrame& frame, std::int64_t first_ticks);

  AtomicFile& file_;
  VideoTime time_;
  std::optional<SourceClip> clip_;
  std::string kind_;
  Signal signal_;
  LightLevels levels_;
  std::int64_t next_ticks_ = 0;
  std::optional<Process> ffmpeg_;
};

}  // namespace tonemill
