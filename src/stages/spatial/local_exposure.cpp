// Each place in the picture gets a tone curve of its own, as a gain for every brightness: a bilateral grid
// (Chen, Paris and Durand, 2007). For highlights it is the mean of the curves that suit the light around.
// Each of those rises, so no glow gets a ring. Brightnesses are in stops from mid grey.

#include <algorithm>
#include <cmath>

#include "colour/primaries.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

// Beyond these the gain stays as it is, so the sun is still white.
constexpr double darkest_level = -9;
constexpr double brightest_level = 12;
constexpr double level_step = 0.25;
constexpr int level_count = static_cast<int>((brightest_level - darkest_level) / level_step) + 1;

Value stops_of(const Value& Y) { return clamp(log2(Y / mid_grey), darkest_level, brightest_level); }

/// What the grid holds.
class LocalCurves {
 public:
  explicit LocalCurves(const Context& s)
      : highlights_(s.number("highlights") * share_left_by_headroom(s.display_peak_nits)),
        knee_(s.number("knee")),
        shadows_(s.number("shadows")),
        detail_(s.number("detail")) {}

  /// What a neighbour says of a level: how far to bend the curve there, its weight in that, and the level's
  /// detail.
  [[nodiscard]] Value vote(const Value& level, const Value& neighbour) const {
    const Value weight = 1 + 5 * smoothstep(2, 6, neighbour);  // A window counts for more than its frame.
    // Detail is how far a level lies from those that are like it, so nothing crosses a strong edge.
    const Value likeness = max(1 - square((level - neighbour) / 3.2), 0);
    return rgb(weight * (suited_to(neighbour, level) - flat(level)), weight,
               (level - neighbour) * likeness * likeness * likeness);
  }

  /// In stops, from the mean of the votes.
  [[nodiscard]] Value gain(const Value& level, const Value& votes) const {
    const Value bend = 0.85 * votes[0] / votes[1];  // The rest keeps a slope where all the votes are level.
    const Value base = level - votes[2];
    const Value lift = 2 * shadows_ * soft_limit(soft_positive(-base - 1.8, 1.2) / 2, 1.5);
    // In deep shadows detail is noise, and in highlights the bend has it.
    const Value detail_share = saturate((base + 5) / 3) * smoothstep(2, 0, level);
    return flat(level) - level + bend + lift + detail_ * detail_share * soft_limit(votes[2], 0.4);
  }

 private:
  /// An HDR display takes over that much of a window's range.
  static double share_left_by_headroom(std::optional<double> peak_nits) {
    constexpr double sdr_peak_nits = 250;
    constexpr double window_range_stops = 5;
    return std::clamp(1 - std::log2(peak_nits.value_or(1) / sdr_peak_nits) / window_range_stops, 0.0, 1.0);
  }

  /// Where a large flat highlight comes out.
  [[nodiscard]] Value flat(const Value& level) const {
    return level - highlights_ * soft_positive(level - knee_, 1);
  }

  /// A curve that meets `flat` at a neighbour's brightness, and keeps the contrast around it. It is steeper
  /// still in highlights, which the tone mapper flattens.
  [[nodiscard]] Value suited_to(const Value& neighbour, const Value& level) const {
    constexpr double slope_far_above = 0.35;
    const Value slope = 1 + 3.5 * max(detail_, 0) * smoothstep(0, 2, neighbour);
    const Value d = level - neighbour;
    constexpr double reach_stops = 7.5;  // A wall that much darker than its window is left alone.
    const Value below =
        soft_limit(slope * d, clamp(flat(neighbour) - flat(neighbour - reach_stops), 0.3, 1.2));
    const Value above = slope_far_above * d + soft_limit((slope - slope_far_above) * d, 0.8);
    return select(d < 0, min(flat(level), flat(neighbour) + below),
                  max(flat(level), flat(neighbour) + above));
  }

  Value highlights_, knee_, shadows_, detail_;
};

Extent shrunk(Extent extent, double by) {
  const auto side = [&](int size) { return std::max(static_cast<int>(std::lround(size / by)), 1); };
  return {side(extent.width), side(extent.height)};
}

/// An image for each level, stacked. A node more at every edge lets it be read up to the picture's own, and
/// across a panorama's seam.
Raster grid_of(Context& s, const Value& Y) {
  constexpr double cells_in_sigma = 10;  // As many at any resolution, which so gives the same picture.
  const double sigma_pixels = s.args.number("size") * std::hypot(s.extent().width, s.extent().height);
  const double cell_pixels = std::max(sigma_pixels / cells_in_sigma, 1.0);
  const double sigma_cells = std::max(sigma_pixels / cell_pixels, 0.3);
  const Raster light = s.plan.filter(s.raster(Y), shrunk(s.extent(), cell_pixels), Tent());
  const Raster cells = s.plan.store(light.with(stops_of(light.pixel)));

  const auto level_in = [](int rows) { return darkest_level + level_step * whole_quotient(pixel_y(), rows); };
  const auto [width, height] = cells.extent();
  const LocalCurves curves(s);
  const Raster votes{curves.vote(level_in(height), sample(cells, pixel_x(), whole_modulo(pixel_y(), height))),
                     {{width, height * level_count}, cells.shape.wraps, level_count}};
  const Extent nodes = shrunk(cells.extent(), std::max(sigma_cells / 4, 1.0));
  const int rows = nodes.height + 2;
  const Raster means = s.plan.filter(votes, {nodes.width + 2, rows * level_count},
                                     Gaussian{.sigma_input_pixels = sigma_cells, .output_margin = 1});
  return s.plan.store(means.with(curves.gain(level_in(rows), means.pixel)));
}

Value expose_locally(Context& s, const Value& c) {
  s.needs("neighbouring pixels");
  const Value Y = clamp(luminance(c, s.signal().primaries), 0, max_light);
  const Raster grid = grid_of(s, Y * s.picture.alpha.value_or(1));
  const int rows = grid.extent().height / level_count;
  const Value x = (pixel_x() + 0.5) * (grid.extent().width - 2) / s.extent().width + 0.5;
  const Value y = (pixel_y() + 0.5) * (rows - 2) / s.extent().height + 0.5;
  const Value place = (stops_of(Y) - darkest_level) / level_step;
  const Value below = min(floor(place), level_count - 2);
  return c *
         exp2(mix(sample(grid, x, y + below * rows), sample(grid, x, y + (below + 1) * rows), place - below));
}

}  // namespace

Stage local_exposure() {
  return {
      .type = "local_exposure",
      .summary =
          "Exposes each part of the picture by itself, so that a room and the view from its window both "
          "show. It follows edges, changes no colour, and leaves mid-tones as exposed. Use it after the "
          "exposure and before any tone mapper.",
      .source = "Tonemill's own, on a bilateral grid",
      .parameters =
          {number("highlights", 0.89, {0, 1}, {0, 1}, "",
                  "How far bright areas are brought down. At 1 they all come to one level."),
           number("knee", 1.7, {-2, 8}, {0, 3}, "stops",
                  "Where that starts, over mid grey. Lower shows more of a view, and dims white walls."),
           number("shadows", 0.4, {-1, 1}, {0, 1}, "", "How far dark areas are brought up: 3 stops at most."),
           number("detail", 0.33, {-0.3, 2}, {-0.3, 1}, "", "Strengthens faint detail. 0 keeps it as it is."),
           structural(number("size", 0.07, {0.02, 0.5}, {0.03, 0.2}, "",
                             "What counts as detail, as a share of the picture's diagonal."))},
      .role = Role::local_tone,
      .build = expose_locally};
}

}  // namespace tonemill::stages
