#pragma once

#include "core/process.h"
#include "formats/image_file.h"
#include "formats/video/nut.h"
#include "formats/video/planes.h"

namespace tonemill {

/// What ffprobe says of a clip's first video stream.
struct ClipProbe {
  static ClipProbe of(const Path& path);
  static ClipProbe from_json(std::string_view report);

  Path path = {};
  ImageFile picture = {};  ///< All but its pixels and its size, which decoding gives.
  int stream_index = 0;
  std::string pixel_format = {};  ///< To ask ffmpeg for.
  PlaneLayout layout = {};
  Ratio frames_per_second = {};                     ///< The usual rate, if it varies.
  std::map<std::string, std::string> credits = {};  ///< By ffmpeg's names.
  std::optional<std::string> location = {};
  bool is_mpeg_stream = false;
  Names exact_timing =
      {};  ///< Options by which this ffmpeg neither drops nor repeats a frame, nor moves one in time.

  /// Options that open it as that input of ffmpeg's, on the file's own clock.
  [[nodiscard]] Names as_input(int index) const;
};

/// A command for ffmpeg or ffprobe, so far. It fails with advice if the program is not installed.
Names ffmpeg_program(const std::string& name);
std::string ffmpeg_file_name(const Path& path);
/// Its first complaint, which is the cause, without the address that it starts with.
std::string plain_ffmpeg_words(const Process::Ending& ending);

}  // namespace tonemill
