#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/image.h"
#include "graph/taps.h"
#include "graph/value.h"

namespace tonemill {

/// A separable filter, which may change the size. Resolves, blurs, pyramids and means are all this.
struct Resample {
  Taps across;
  Taps down;
};

/// An image in a plan: a source, or an expression of earlier layers with an optional filter after it.
struct Layer {
  Extent extent;
  int channel_count = 3;
  std::optional<int> source = {};
  std::vector<Value> expression = {};
  std::optional<Resample> filter = {};

  /// The size at which the expression is evaluated: that of the layers it reads.
  [[nodiscard]] Extent expression_extent() const {
    return filter ? Extent{filter->across.input_size(), filter->down.input_size()} : extent;
  }

  /// The layers that the expression reads, in ascending order.
  [[nodiscard]] std::vector<int> inputs() const;
};

/// How closely the result must follow the formulas.
enum class Precision {
  full,        ///< As closely as the back end's arithmetic allows.
  eight_bits,  ///< Within a small part of an 8-bit code, which lets curves become tables.
};

/// Everything that a back end needs to make a picture. The last layer is the result.
struct Plan {
  std::vector<Layer> layers;
  std::vector<double> uniforms;
  std::vector<std::string> uniform_names;
  Precision precision = Precision::full;

  Value add_uniform(const std::string& name, double value);
  int add_source(Extent extent, int channel_count);
  /// Filters `image`, a single number or a colour, and returns the result's pixel.
  Value resample(const Value& image, const Resample& filter);
  void add_result(const std::vector<Value>& expression, Extent extent);

  [[nodiscard]] const Layer& result() const { return layers.back(); }
  [[nodiscard]] int layer_count() const { return static_cast<int>(layers.size()); }
};

}  // namespace tonemill
