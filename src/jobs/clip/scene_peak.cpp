#include "jobs/clip/scene_peak.h"

#include <cmath>
#include <numeric>

#include "colour/encoding.h"
#include "core/parallel.h"
#include "core/samples.h"
#include "engine/peak.h"
#include "graph/evaluate.h"

namespace tonemill {
namespace {

/// Enough of them for the peak of anything larger than a spark.
Image some_rows_of(const RowSource& frame) {
  constexpr int most_rows = 180;
  Image rows =
      Image::planar({frame.extent.width, std::min(frame.extent.height, most_rows)}, frame.channel_count);
  for_each_band(rows.extent.height, default_band_rows, [&](int top, int count) {
    for (int y = top; y < top + count; ++y)
      copy_pixels(frame.read((2 * y + 1) * frame.extent.height / (2 * rows.extent.height), 1),
                  rows.rows(y, 1));
  });
  return rows;
}

double mean_green(const Image& region) {
  constexpr int step = 4;
  double sum = 0;
  int count = 0;
  for (int y = 0; y < region.extent.height; ++y) {
    for (int x = 0; x < region.extent.width; x += step, ++count) sum += *region.channels[1].at<float>(x, y);
  }
  return sum / std::max(count, 1);
}

}  // namespace

Glance Glance::at(const RowSource& frame, const Signal& signal) {
  const Image rows = some_rows_of(frame);
  Glance glance{signal.is_absolute() ? measure_peak_nits(*source_of(rows), signal) : 0, {}};
  constexpr int side = Measurement::regions_a_side;
  constexpr double near_black = 0.005;  // So that a fade is no run of cuts.
  const Extent size{rows.extent.width / side, rows.extent.height / side};
  glance.regions.stops = 0;
  for (int i = 0; i < side * side; ++i) {
    const double code = mean_green(rows.crop(i % side * size.width, i / side * size.height, size));
    const double stops = std::log2(evaluate(decode(rgb(code, code, code), signal))[1] + near_black);
    glance.regions.regions[i] = stops;
    *glance.regions.stops += stops / (side * side);
  }
  return glance;
}

bool Glance::is_cut_from(const Glance& before) const {
  constexpr double jump_stops = 1;
  return is_another_picture(before.regions, regions) ||
         std::abs(*regions.stops - *before.regions.stops) > jump_stops;
}

double ScenePeak::follow(double frame_peak_nits, double dt_seconds) {
  constexpr double rise_stops_per_second = 1.5;
  constexpr double fall_stops_per_second = 0.25;
  constexpr double hold_seconds = 2;
  constexpr double near_stops = 0.25;
  const double target = std::log2(std::max(frame_peak_nits, reference_white_nits));
  if (!stops_) stops_ = target;
  seconds_since_reached_ = target > *stops_ - near_stops ? 0 : seconds_since_reached_ + dt_seconds;
  const double most_fall = seconds_since_reached_ > hold_seconds ? fall_stops_per_second * dt_seconds : 0;
  stops_ = std::clamp(target, *stops_ - most_fall, *stops_ + rise_stops_per_second * dt_seconds);
  return std::round(std::exp2(*stops_));
}

}  // namespace tonemill
