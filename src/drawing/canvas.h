#pragma once

#include <array>
#include <string>

#include "core/image.h"
#include "core/signal.h"

namespace tonemill {

/// An sRGB picture to draw sheets and plots on.
class Canvas {
 public:
  using Colour = std::array<double, 3>;

  struct Point {
    double x, y;
  };

  static constexpr Colour ink{0.85, 0.85, 0.85};
  static constexpr Signal signal{.transfer = Transfer::srgb};
  static constexpr int text_height = 24;

  explicit Canvas(Extent extent);

  void line(Point from, Point to, const Colour& colour, double width_pixels);
  /// From its top left corner. What is not ASCII shows as a question mark.
  void text(int x, int y, std::string words, const Colour& colour = ink, int max_width = max_image_side);

  static int width_of(std::string words);

  const Image image;

 private:
  void blend(int x, int y, const Colour& colour, double coverage);
};

}  // namespace tonemill
