#pragma once

#include "engine/output_files.h"
#include "jobs/sequence/frame_numbers.h"

namespace tonemill {

/// What one meter did in one frame.
struct TraceRow {
  Path input;
  FrameNumber frame;
  std::string meter;
  double still_stops;  ///< The exposure that the frame would get alone.
  double exposure_stops;
  bool starts_shot;
};

/// Refuses a name that ends in neither .csv nor .png.
Naming naming_of_trace(const Path& path);

/// As a table or as a plot, by the name.
void write_trace(const Path& path, const std::vector<TraceRow>& rows, const OutputFiles& outputs);

}  // namespace tonemill
