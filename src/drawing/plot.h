#pragma once

#include "drawing/canvas.h"
#include "stages/parameter.h"

namespace tonemill {

/// Lines on a grid, with a legend.
class Plot {
 public:
  struct Axis {
    std::string title;
    Range range;
  };

  Plot(const Axis& across, const Axis& up);

  /// Each named series gets the next colour, and one with no name the last. With `dots`, its points are not
  /// joined.
  void add(const std::string& name, const std::vector<Canvas::Point>& points, bool dots = false);
  [[nodiscard]] const Image& image() const { return canvas_.image; }

 private:
  [[nodiscard]] Canvas::Point at(double x, double y) const;

  Range across_, up_;
  Canvas canvas_;
  int series_count_ = 0;
};

}  // namespace tonemill
