#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/image.h"
#include "graph/meter.h"
#include "graph/taps.h"
#include "graph/value.h"

namespace tonemill {

/// A separable filter, which may change the size. Resolves, blurs, pyramids and means are all this.
struct Resample {
  Taps across;
  Taps down;

  static Resample box(Extent from, Extent to) {
    return {Taps::box(from.width, to.width), Taps::box(from.height, to.height)};
  }
  static Resample tent(Extent from, Extent to) {
    return {Taps::tent(from.width, to.width), Taps::tent(from.height, to.height)};
  }
  static Resample bilinear(Extent from, Extent to, const std::vector<Taps::Offset>& offsets = {{0, 1}}) {
    return {Taps::bilinear(from.width, to.width, offsets), Taps::bilinear(from.height, to.height, offsets)};
  }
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

/// An image in a plan: a source, or an expression of earlier layers with an optional filter or stencil after
/// it.
struct Layer {
  Extent extent;
  int channel_count = 3;
  std::optional<int> source = {};
  std::vector<Value> expression = {};
  std::optional<Resample> filter = {};
  std::optional<Stencil> stencil = {};

  /// The size at which the expression is evaluated: that of the layers it reads.
  [[nodiscard]] Extent expression_extent() const {
    return filter ? Extent{filter->across.input_size(), filter->down.input_size()} : extent;
  }

  /// The layers that the expression reads, in ascending order.
  [[nodiscard]] std::vector<int> inputs() const;
  /// A digest of all but the values of its uniforms and the pixels that it reads.
  [[nodiscard]] std::string structure() const;
};

/// How closely the result must follow the formulas.
enum class Precision {
  full,        ///< As closely as the back end's arithmetic allows.
  eight_bits,  ///< Within a small part of an 8-bit code, which lets curves become tables.
};

/// Everything that a back end needs to make a picture. The last layer is the result, or one of them.
struct Plan {
  std::vector<Layer> layers;
  std::vector<Meter> meters;
  std::vector<double> uniforms;
  std::vector<std::string> uniform_names;
  Precision precision = Precision::full;

  Value add_uniform(const std::string& name, double value);
  int add_source(Extent extent, int channel_count);
  /// Filters `image`, a single number or a colour, and returns the result's pixel.
  Value resample(const Value& image, const Resample& filter);
  Value convolve(const Value& colour, Extent extent, const Stencil& stencil);
  /// Measures `stops` over an image of `extent`, and returns the adapted reading.
  Value add_meter(Meter meter, const Value& stops, const Value& weight, Extent extent);
  void add_result(const std::vector<Value>& expression, Extent extent);

  [[nodiscard]] const Layer& result() const { return layers.back(); }
  [[nodiscard]] int layer_count() const { return static_cast<int>(layers.size()); }
};

}  // namespace tonemill
