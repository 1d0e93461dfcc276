#pragma once

// All that a frame takes from the frames around it. This is the only adaptation.

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/alpha_policy.h"
#include "graph/meter.h"

namespace tonemill {

using FrameNumber = std::int64_t;

/// A still starts from an empty one. Frames that come one by one hand it on. In a sequence that is known
/// whole, each frame gets one that is filled in already.
class Timeline {
 public:
  std::vector<double> readings;      ///< For the look's first meters, which then measure nothing.
  std::optional<double> peak_nits;   ///< Of all the frames of an HDR sequence.
  std::optional<AlphaSurvey> alpha;  ///< If not known, the first frame settles it.
  FrameNumber frame = 0;
  std::map<std::string, double> live_values;  ///< By uniform.

  /// The time from the last frame to the next.
  void advance(double dt_seconds) { dt_seconds_ = dt_seconds; }
  /// The meters and the peak start afresh.
  void cut();

  /// What a meter reads, as it would in a game: it moves toward `target_stops`, and is `lag_frames` late. It
  /// starts converged, and a black frame, which has no target, leaves it where it was heading.
  double follow(const Meter& meter, std::optional<double> target_stops);
  /// The highest so far.
  double follow_peak(double frame_peak_nits);

 private:
  struct Memory {
    double target_stops = 0;
    std::deque<double> recent_stops = {};
  };

  double dt_seconds_ = 0;
  std::map<std::string, Memory> meters_;
  double highest_nits_ = 0;
};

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

/// Whether most of the frame has changed in different ways. A light that comes on changes all of it alike.
bool is_another_picture(const Measurement& before, const Measurement& after);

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

/// One for each of a whole sequence's measurements, which are in order.
std::vector<Reading> adapt(std::span<const Measurement> measured, const AdaptationOptions& options);

}  // namespace tonemill
