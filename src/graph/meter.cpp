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

double Brightnesses::mean_within(Span span) const {
  double sum = 0;
  double below = 0;
  for (const auto& [stops, weight] : sorted_) {
    sum += stops * span.weight_within(weight, below, total_weight_);
    below += weight;
  }
  return sum / span.weight_within(total_weight_, 0.0, total_weight_);
}

double Brightnesses::share_above(double stops) const {
  double above = 0;
  for (const WeightedStops& sample : sorted_) above += sample.stops > stops ? sample.weight : 0;
  return above > 0 ? above / total_weight_ : 0;
}

std::optional<double> Meter::target_stops(const Brightnesses& over_grey) const {
  if (over_grey.is_empty()) return std::nullopt;
  const double typical = over_grey.trimmed_mean(trim);
  return target_between(typical, weighs_highlights ? over_grey.highlights() : typical);
}

std::optional<double> Meter::target_stops(const Image& cells) const {
  std::vector<WeightedStops> samples;
  for (int y = 0; y < cells.extent.height; ++y) {
    for (int x = 0; x < cells.extent.width; ++x) samples.push_back({cells.get(x, y, 0), cells.get(x, y, 1)});
  }
  return target_stops(Brightnesses(std::move(samples)));
}

}  // namespace tonemill
