#include "drawing/plot.h"

#include <cmath>

#include "core/fail.h"

namespace tonemill {
namespace {

constexpr Extent plot_area{864, 512};
constexpr int plot_margin = 80;

/// The multiples of 1, 2 or 5 times a power of ten, at most about ten of them.
std::vector<double> ticks_in(Range range) {
  const double least = (range.high - range.low) / 10;
  double step = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {2.0, 2.5, 2.0}) step *= step < least ? factor : 1;
  std::vector<double> ticks;
  for (double count = std::ceil(range.low / step); count * step <= range.high + step / 1e6; ++count)
    ticks.push_back(count * step + 0.0);
  return ticks;
}

Range not_empty(Range range) {
  return range.high - range.low > 1e-3 ? range : Range{range.low - 1, range.high + 1};
}

}  // namespace

Plot::Plot(const Axis& across, const Axis& up)
    : across_(not_empty(across.range)),
      up_(not_empty(up.range)),
      canvas_({plot_area.width + 2 * plot_margin, plot_area.height + 2 * plot_margin}) {
  constexpr Canvas::Colour grid{0.24, 0.24, 0.24};
  for (const double x : ticks_in(across_)) {
    canvas_.line(at(x, up_.low), at(x, up_.high), grid, x == 0 ? 3 : 1);
    canvas_.text(static_cast<int>(at(x, 0).x) - 12, plot_margin + plot_area.height + 10,
                 fmt::format("{:.9g}", x));
  }
  for (const double y : ticks_in(up_)) {
    canvas_.line(at(across_.low, y), at(across_.high, y), grid, 1);
    canvas_.text(12, static_cast<int>(at(0, y).y) - 8, fmt::format("{:.4g}", y));
  }
  canvas_.text(plot_margin, plot_margin - 44, up.title);
  canvas_.text(plot_margin, plot_margin + plot_area.height + 44, across.title);
}

Canvas::Point Plot::at(double x, double y) const {
  const auto share = [](double value, Range range) {
    return std::clamp((value - range.low) / (range.high - range.low), 0.0, 1.0);
  };
  return {plot_margin + plot_area.width * share(x, across_),
          plot_margin + plot_area.height * (1 - share(y, up_))};
}

void Plot::add(const std::string& name, const std::vector<Canvas::Point>& points, bool dots) {
  constexpr std::array<Canvas::Colour, 7> palette{{{0.34, 0.71, 0.91},
                                                   {0.9, 0.62, 0},
                                                   {0.1, 0.75, 0.55},
                                                   {0.94, 0.89, 0.26},
                                                   {0.8, 0.47, 0.65},
                                                   {0.9, 0.37, 0.2},
                                                   {0.8, 0.8, 0.8}}};
  if (name.empty()) --series_count_;
  const Canvas::Colour& colour = palette[series_count_ % palette.size()];
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Canvas::Point& from = points[dots || i == 0 ? i : i - 1];
    canvas_.line(at(from.x, from.y), at(points[i].x, points[i].y), colour, dots ? 4 : 2);
  }
  canvas_.text(plot_margin + 14, plot_margin + 12 + series_count_++ * Canvas::text_height, name, colour);
}

}  // namespace tonemill
