#include "graph/meter.h"

#include <algorithm>
#include <cmath>

namespace tonemill {

std::optional<double> trimmed_mean(std::vector<WeightedStops> samples, double trim) {
  std::erase_if(samples, [](const WeightedStops& sample) {
    return !(sample.weight > 0 && std::isfinite(sample.stops));
  });
  if (samples.empty()) return std::nullopt;
  std::ranges::stable_sort(samples, {}, &WeightedStops::stops);
  double total = 0;
  for (const WeightedStops& sample : samples) total += sample.weight;
  const auto kept = [&](double weight) { return std::clamp(weight, trim * total, (1 - trim) * total); };
  double sum = 0;
  double below = 0;
  for (const auto& [stops, weight] : samples) {
    sum += stops * (kept(below + weight) - kept(below));
    below += weight;
  }
  return sum / (kept(total) - kept(0));
}

std::optional<double> Meter::target_stops(const Image& cells) const {
  std::vector<WeightedStops> samples;
  for (int y = 0; y < cells.extent.height; ++y) {
    for (int x = 0; x < cells.extent.width; ++x) samples.push_back({cells.get(x, y, 0), cells.get(x, y, 1)});
  }
  return trimmed_mean(samples, trim);
}

double Adaptation::step(const Meter& meter, double target_stops, double dt_seconds) {
  const double previous = recent_stops_.empty() ? target_stops : recent_stops_.back();
  const double rate = target_stops > previous ? meter.rise_rate_per_second : meter.fall_rate_per_second;
  recent_stops_.push_back(previous + (target_stops - previous) * (1 - std::pow(10, -rate * dt_seconds)));
  while (std::ssize(recent_stops_) > meter.lag_frames + 1) recent_stops_.pop_front();
  return recent_stops_.front();
}

}  // namespace tonemill
