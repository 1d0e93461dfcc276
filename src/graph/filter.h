#pragma once

// Filters as a plan holds them: by what they are, not by their weights. backends/taps.h works those out.

#include <string>
#include <variant>
#include <vector>

#include "core/image.h"

namespace tonemill {

/// Each output is the mean of the inputs that it covers.
struct Box {};

/// Each output is a triangle's mean of the inputs around it. No weight is negative, so nothing rings.
struct Tent {};

/// Linear reads, as a GPU's sampler makes them, at offsets from each output's centre.
struct Bilinear {
  struct Offset {
    double output_pixels;
    double weight;
  };

  std::vector<Offset> offsets = {{0, 1}};
};

struct Gaussian {
  static constexpr double reach_sigmas = 3.6;  // Leaves out 0.03 % of the light.

  enum class Outside {
    mirrored,  ///< The edges then neither darken nor gain light.
    black,
  };

  double sigma_input_pixels;
  Outside outside = Outside::mirrored;
  /// Between the outputs' centres, in input pixels. At 0 the outputs span the input.
  double spacing = 0;
  // Pixels at each end that lie outside the picture.
  int input_margin = 0;
  int output_margin = 0;
};

/// Along one axis.
using Kernel = std::variant<Box, Tent, Bilinear, Gaussian>;

/// The size of an image, and what lies past its edges.
struct Shape {
  Extent extent;
  bool wraps = false;  ///< Its left edge meets its right, as a panorama's does.
  int stacked = 1;     ///< It holds this many images, top to bottom, which a filter keeps apart.

  [[nodiscard]] Shape with(Extent size) const { return {size, wraps, stacked}; }
};

/// A separable filter, which may change the size. Resolves, blurs, pyramids and means are all this.
struct Filter {
  Shape from;
  Extent to;
  Kernel across;
  Kernel down;

  [[nodiscard]] std::string digest() const;
};

/// A sparse kernel of any shape, the same at every pixel. Outside the image is zero. Streaks are this.
struct Stencil {
  struct Tap {
    int x, y;
    float weight;
  };

  std::vector<Tap> taps;
};

/// Rounded up, as render targets are.
inline Extent halved(Extent extent) { return {(extent.width + 1) / 2, (extent.height + 1) / 2}; }

}  // namespace tonemill
