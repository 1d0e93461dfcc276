#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "core/image.h"

namespace tonemill {

/// Shares of a picture's weight, from its darkest.
struct Span {
  double low, high;

  /// Of a sample with `below` under it. `Number` is a double, or a `Value` for a shader.
  template <class Number>
  [[nodiscard]] Number weight_within(const Number& weight, const Number& below, const Number& total) const {
    using std::max, std::min;
    const auto held = [&](const Number& x) -> Number { return min(max(x, low * total), high * total); };
    return held(below + weight) - held(below);
  }
};

/// About the 98th percentile.
inline constexpr Span highlight_span{0.97, 0.99};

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
  [[nodiscard]] double trimmed_mean(double trim) const { return mean_within({trim, 1 - trim}); }
  [[nodiscard]] double highlights() const { return mean_within(highlight_span); }
  [[nodiscard]] double share_above(double stops) const;

 private:
  [[nodiscard]] double mean_within(Span span) const;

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

  // For a double, or a `Value`.
  template <class Number>
  [[nodiscard]] Number target_between(const Number& typical, const Number& highlights) const {
    using std::max, std::min;
    if (!weighs_highlights) return typical;
    // A night with lamps and a room with a window have the same spread of light. Only the level tells them
    // apart, so highlights hold back a lift in full, but add little to a darkening.
    constexpr double headroom_stops = 3.5;  // About where the usual curves reach white.
    constexpr double most_darkening_stops = 1;
    const Number excess = max(highlights - typical - headroom_stops, 0.0);
    return min(max(typical + min(excess / 4, most_darkening_stops), 0.0), typical + excess);
  }

  template <class Number>
  [[nodiscard]] Number moved(const Number& previous, const Number& target, const Number& dt_seconds) const {
    using std::max, std::min, std::pow;
    const auto share = [&](double rate) -> Number { return 1 - pow(10, -rate * dt_seconds); };
    const Number gap = target - previous;
    return previous + max(gap, 0.0) * share(rise_rate_per_second) +
           min(gap, 0.0) * share(fall_rate_per_second);
  }
};

}  // namespace tonemill
