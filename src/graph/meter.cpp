#include "graph/meter.h"

#include <algorithm>
#include <cmath>

namespace tonemill {

Brightnesses::Brightnesses(std::vector<WeightedStops> samples) : sorted_(std::move(samples)) {
  std::erase_if(sorted_, [](const WeightedStops& sample) {
    return !(sample.weight > 0 && std::isfinite(sample.stops));
  });
  std::ranges::stable_sort(sorted_, {}, &WeightedStops::stops);
  for (const WeightedStops& sample : sorted_) total_weight_ += sample.weight;
}

double Brightnesses::mean_between(double low_share, double high_share) const {
  const auto kept = [&](double weight) {
    return std::clamp(weight, low_share * total_weight_, high_share * total_weight_);
  };
  double sum = 0;
  double below = 0;
  for (const auto& [stops, weight] : sorted_) {
    sum += stops * (kept(below + weight) - kept(below));
    below += weight;
  }
  return sum / (kept(total_weight_) - kept(0));
}

double Brightnesses::share_above(double stops) const {
  double above = 0;
  for (const WeightedStops& sample : sorted_) above += sample.stops > stops ? sample.weight : 0;
  return above > 0 ? above / total_weight_ : 0;
}

std::optional<double> Meter::target_stops(const Brightnesses& over_grey) const {
  if (over_grey.is_empty()) return std::nullopt;
  const double typical = over_grey.trimmed_mean(trim);
  if (!weighs_highlights) return typical;

  // A night with lamps and a room with a window have the same spread of light. Only the level tells them
  // apart, so highlights hold back a lift in full, but add little to a darkening.
  constexpr double headroom_stops = 3.5;  // About where the usual curves reach white.
  constexpr double most_darkening_stops = 1;
  const double excess = std::max(over_grey.highlights() - typical - headroom_stops, 0.0);
  return std::clamp(0.0, typical + std::min(excess / 4, most_darkening_stops), typical + excess);
}

std::optional<double> Meter::target_stops(const Image& cells) const {
  std::vector<WeightedStops> samples;
  for (int y = 0; y < cells.extent.height; ++y) {
    for (int x = 0; x < cells.extent.width; ++x) samples.push_back({cells.get(x, y, 0), cells.get(x, y, 1)});
  }
  return target_stops(Brightnesses(std::move(samples)));
}

}  // namespace tonemill
