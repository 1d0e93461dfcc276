#pragma once

#include <span>

#include "graph/meter.h"
#include "jobs/batch/frame_numbers.h"

namespace tonemill {

// From what a meter measured in each frame to what it reads in each.

struct Measurement {
  static constexpr int regions_a_side = 4;

  /// Of a meter's cells.
  static Measurement of(const Meter& meter, const Image& cells);

  Meter meter;
  std::optional<double> stops = {};  ///< None for a black frame.
  /// The same for parts of the frame, by which cuts are found.
  std::array<std::optional<double>, std::size_t{regions_a_side}* regions_a_side> regions = {};
  FrameNumber frame = 0;
};

struct AdaptationOptions {
  double frames_per_second = 24;
  bool is_locked = false;  ///< To each shot's mean.
  std::optional<FrameNumber> lock_frame = {};
  /// The frames that start a shot. If not given, a meter that looks ahead finds them.
  std::optional<std::vector<FrameNumber>> cuts = {};
};

struct Reading {
  double stops = 0;
  bool starts_shot = false;
};

/// One for each of a sequence's measurements, which are in order.
std::vector<Reading> adapt(std::span<const Measurement> measured, const AdaptationOptions& options);

}  // namespace tonemill
