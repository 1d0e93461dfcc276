#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "core/image.h"

namespace tonemill {

struct WeightedStops {
  double stops;
  double weight;
};

/// The weighted mean of what is left once `trim` of the weight is cut from each end. It changes continuously
/// with the samples. With no weight at all there is none.
std::optional<double> trimmed_mean(std::vector<WeightedStops> samples, double trim);

/// Turns a small layer of brightnesses and weights into a uniform, which follows it over time.
struct Meter {
  std::string id;
  double trim = 0;
  // The gap to the target shrinks tenfold in 1 / rate seconds.
  double rise_rate_per_second = 0;
  double fall_rate_per_second = 0;
  int lag_frames = 0;
  bool looks_ahead = false;  ///< In a sequence that is known whole, it counts later frames too.

  int layer = 0;
  int slot = 0;

  /// None if nothing has weight.
  [[nodiscard]] std::optional<double> target_stops(const Image& cells) const;
};

/// A meter's memory.
class Adaptation {
 public:
  /// Moves toward the target, and returns the value of `lag_frames` ago. The first step arrives at once.
  double step(const Meter& meter, double target_stops, double dt_seconds);

 private:
  std::deque<double> recent_stops_;
};

}  // namespace tonemill
