#include "engine/timeline.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"

namespace tonemill {
namespace {

using Shot = std::span<const Measurement>;

double median_of(std::vector<double> numbers) {
  std::ranges::sort(numbers);
  return (numbers[numbers.size() / 2] + numbers[(numbers.size() - 1) / 2]) / 2;
}

bool is_cut(const Measurement& before, const Measurement& after, const AdaptationOptions& options) {
  if (!options.cuts)
    return after.meter.looks_ahead && !options.is_locked && is_another_picture(before, after);
  const auto next = std::ranges::upper_bound(*options.cuts, before.frame);
  return next != options.cuts->end() && *next <= after.frame;
}

double seconds_before(Shot shot, std::size_t i, const AdaptationOptions& options) {
  return i == 0 ? 0 : static_cast<double>(shot[i].frame - shot[i - 1].frame) / options.frames_per_second;
}

std::vector<double> followed(Shot shot, const AdaptationOptions& options) {
  Timeline timeline;
  std::vector<double> stops;
  for (std::size_t i = 0; i < shot.size(); ++i) {
    timeline.advance(seconds_before(shot, i, options));
    stops.push_back(timeline.follow(shot[i].meter, shot[i].stops));
  }
  return stops;
}

/// A mean of the whole shot, in which a frame counts ten times less for each 1 / rate seconds that it lies
/// away.
std::vector<double> smoothed(Shot shot, double rate_per_second, const AdaptationOptions& options) {
  struct Sum {
    double stops = 0, weight = 0;
    [[nodiscard]] Sum with(const Measurement& frame) const {
      return frame.stops ? Sum{stops + *frame.stops, weight + 1} : *this;
    }
  };
  const auto faded = [&](const Sum& sum, std::size_t step) {
    // Never to nothing, so that a long run of black holds its neighbours' reading.
    const double share = std::max(std::pow(10, -rate_per_second * seconds_before(shot, step, options)),
                                  1e-100 / std::max(sum.weight, 1e-100));
    return Sum{sum.stops * share, sum.weight * share};
  };
  std::vector<Sum> later(shot.size());
  for (std::size_t i = shot.size() - 1; i > 0; --i) later[i - 1] = faded(later[i].with(shot[i]), i);
  Sum so_far;
  std::vector<double> stops;
  for (std::size_t i = 0; i < shot.size(); ++i) {
    so_far = faded(so_far, i).with(shot[i]);
    const double weight = so_far.weight + later[i].weight;
    stops.push_back(weight > 0 ? (so_far.stops + later[i].stops) / weight : 0);
  }
  return stops;
}

std::vector<double> adapt_shot(Shot shot, const AdaptationOptions& options) {
  if (options.is_locked) {
    std::vector<double> stops = smoothed(shot, 0, options);
    stops.assign(stops.size(), double{stops[0]});  // Equal already, but for rounding.
    return stops;
  }
  const Meter& meter = shot[0].meter;
  return meter.looks_ahead ? smoothed(shot, meter.rise_rate_per_second, options) : followed(shot, options);
}

}  // namespace

void Timeline::cut() {
  meters_.clear();
  highest_nits_ = 0;
}

double Timeline::follow(const Meter& meter, std::optional<double> target_stops) {
  if (!target_stops && !meters_.contains(meter.id)) return 0;
  auto& [target, recent] = meters_[meter.id];
  target = target_stops.value_or(target);
  const double previous = recent.empty() ? target : recent.back();
  recent.push_back(meter.moved(previous, target, dt_seconds_));
  while (std::ssize(recent) > meter.lag_frames + 1) recent.pop_front();
  return recent.front();
}

double Timeline::follow_peak(double frame_peak_nits) {
  highest_nits_ = std::max(highest_nits_, frame_peak_nits);
  return highest_nits_;
}

bool is_another_picture(const Measurement& before, const Measurement& after) {
  constexpr double cut_stops = 0.5;
  std::vector<double> changes;
  for (std::size_t i = 0; i < before.regions.size(); ++i) {
    if (before.regions[i] && after.regions[i]) changes.push_back(*after.regions[i] - *before.regions[i]);
  }
  if (changes.empty()) return false;
  const double common = median_of(changes);
  for (double& change : changes) change = std::abs(change - common);
  return median_of(changes) > cut_stops;
}

Measurement Measurement::of(const Meter& meter, const Image& cells) {
  Measurement result{meter, meter.target_stops(cells)};
  Meter plain = meter;
  plain.weighs_highlights = false;
  const auto edge = [](int part, int size) { return part * size / regions_a_side; };
  for (int i = 0; i < std::ssize(result.regions); ++i) {
    const int left = edge(i % regions_a_side, cells.extent.width);
    const int top = edge(i / regions_a_side, cells.extent.height);
    const Extent size{edge(i % regions_a_side + 1, cells.extent.width) - left,
                      edge(i / regions_a_side + 1, cells.extent.height) - top};
    result.regions[i] = plain.target_stops(cells.crop(left, top, size));
  }
  return result;
}

std::vector<Reading> adapt(std::span<const Measurement> measured, const AdaptationOptions& options) {
  if (options.lock_frame) {
    const auto found = std::ranges::find(measured, *options.lock_frame, &Measurement::frame);
    if (found == measured.end())
      fail("the frame to lock the exposure to, {}, is missing or cannot be read", *options.lock_frame);
    return std::vector(measured.size(), Reading{found->stops.value_or(0)});
  }
  std::vector<Reading> readings;
  for (std::size_t end = 1; end <= measured.size(); ++end) {
    if (end < measured.size() && !is_cut(measured[end - 1], measured[end], options)) continue;
    const std::size_t start = readings.size();
    for (const double stops : adapt_shot(measured.subspan(start, end - start), options))
      readings.push_back({stops});
    readings[start].starts_shot = start > 0;
  }
  return readings;
}

}  // namespace tonemill
