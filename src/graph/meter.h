#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/image.h"

namespace tonemill {

struct WeightedStops {
  double stops;
  double weight;
};

/// How a picture's weight is spread over brightness. All that it gives changes continuously with the samples.
class Brightnesses {
 public:
  explicit Brightnesses(std::vector<WeightedStops> samples);

  [[nodiscard]] bool is_empty() const { return sorted_.empty(); }
  /// The weighted mean of what is left once `trim` of the weight is cut from each end.
  [[nodiscard]] double trimmed_mean(double trim) const { return mean_between(trim, 1 - trim); }
  /// About the 98th percentile.
  [[nodiscard]] double highlights() const { return mean_between(0.97, 0.99); }
  [[nodiscard]] double share_above(double stops) const;

 private:
  [[nodiscard]] double mean_between(double low_share, double high_share) const;

  std::vector<WeightedStops> sorted_;
  double total_weight_ = 0;
};

/// Turns a small layer of brightnesses and weights into a uniform, which follows it over time.
struct Meter {
  std::string id;
  double trim = 0;
  // The gap to the target shrinks tenfold in 1 / rate seconds.
  double rise_rate_per_second = 0;
  double fall_rate_per_second = 0;
  int lag_frames = 0;
  bool looks_ahead = false;  ///< In a sequence that is known whole, it counts later frames too.
  bool weighs_highlights = false;
  int layer = 0;
  int slot = 0;

  /// How far the picture lies over the meter's grey. None if nothing has weight.
  [[nodiscard]] std::optional<double> target_stops(const Brightnesses& over_grey) const;
  [[nodiscard]] std::optional<double> target_stops(const Image& cells) const;
};

}  // namespace tonemill
