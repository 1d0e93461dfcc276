#pragma once

#include <string>
#include <variant>
#include <vector>

#include "core/image.h"
#include "graph/filter.h"
#include "graph/meter.h"
#include "graph/value.h"

namespace tonemill {

/// An image in a plan: a value at every pixel of a shape. It has no memory until a plan stores it.
struct Raster {
  Value pixel;
  Shape shape;

  [[nodiscard]] Extent extent() const { return shape.extent; }
  [[nodiscard]] Raster with(const Value& other) const { return {other, shape}; }
};

/// An image that `Plan::store` or a filter gave, read between its pixels. Whole coordinates are their
/// centres, and past an edge lies the edge.
Value sample(const Raster& stored, const Value& x, const Value& y);

/// A pass that takes one of the frame's pictures.
struct FromSource {
  int index;
};

/// A pass whose result is its expression.
struct Unfiltered {};

/// What is kept of an image: a source, or an expression of earlier layers and what is done to it.
struct Layer {
  Extent extent;
  int channel_count = 3;
  std::vector<Value> expression = {};
  std::variant<Unfiltered, FromSource, Filter, Stencil> pass = {};

  // Each is null for another kind of pass.
  [[nodiscard]] const FromSource* source() const { return std::get_if<FromSource>(&pass); }
  [[nodiscard]] const Filter* filter() const { return std::get_if<Filter>(&pass); }
  [[nodiscard]] const Stencil* stencil() const { return std::get_if<Stencil>(&pass); }
  [[nodiscard]] bool is_unfiltered() const { return std::holds_alternative<Unfiltered>(pass); }

  /// The size at which the expression is evaluated: that of the layers it reads.
  [[nodiscard]] Extent expression_extent() const { return filter() ? filter()->from.extent : extent; }

  /// The layers that the expression reads or samples, in ascending order.
  [[nodiscard]] std::vector<int> inputs() const;
  /// Those that it takes by one of the two.
  [[nodiscard]] std::vector<int> inputs(Op by) const;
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
  /// Computes an image once, so that it can be sampled.
  Raster store(const Raster& image);
  Raster filter(const Raster& image, Extent to, const Kernel& across, const Kernel& down);
  Raster filter(const Raster& image, Extent to, const Kernel& both) { return filter(image, to, both, both); }
  Raster convolve(const Raster& image, const Stencil& stencil);
  /// Measures `stops`, and returns the adapted reading.
  Value add_meter(Meter meter, const Raster& stops, const Value& weight);
  void add_result(const std::vector<Value>& expression, Extent extent);

  [[nodiscard]] const Layer& result() const { return layers.back(); }
  [[nodiscard]] int layer_count() const { return static_cast<int>(layers.size()); }
};

}  // namespace tonemill
