#pragma once

// A stage is a plain function of `Value`s. Running it computes no pixel: it records an expression, which a
// back end then runs. As in a shading language, a value is one number or three, and one number stretches to
// three where it meets them.

#include <array>
#include <memory>
#include <vector>

#include "core/lut.h"
#include "core/small_float.h"

namespace tonemill {

enum class Op {
  // Leaves.
  constant,
  uniform,  // The plan's uniform number `index`.
  read,     // Channel `channel` of layer `index`, at this pixel.
  x,        // The pixel's column.
  y,
  tile,  // A square table repeated over the picture.
  // As `read`, but at an x and a y, from the four pixels around.
  sample,
  // Changes of width.
  join,
  channel,
  dot,
  // Table reads, between entries. The position is in entries, and is clamped.
  line,
  trilinear,
  tetrahedral,
  // On each channel alone. graph/evaluate.cpp says what they mean.
  add,
  subtract,
  multiply,
  divide,
  min,
  max,
  abs,
  sqrt,
  log2,
  exp2,
  log1p,
  expm1,
  pow,
  select_less,
  floor,
  finite,
  narrow,  // To `index` fraction bits, rounding as `channel` says.
};

inline bool takes_layer(Op op) { return op == Op::read || op == Op::sample; }
inline bool is_cube_read(Op op) { return op == Op::trilinear || op == Op::tetrahedral; }

struct Node;

class Value {
 public:
  Value(double constant = 0);  // NOLINT(google-explicit-constructor): formulas are written with literals.
  /// Folds the node if its arguments are constants.
  explicit Value(Node node);

  const Node* operator->() const { return node_.get(); }
  [[nodiscard]] const Node& node() const { return *node_; }

  /// One channel. Every channel of a single number is that number.
  Value operator[](int channel) const;

 private:
  std::shared_ptr<const Node> node_;
};

struct Node {
  Op op = Op::constant;
  std::vector<Value> args = {};
  double constant = 0;
  int index = 0;
  int channel = 0;
  SharedTable table = {};
  // Derived from the above.
  int width = 1;
  bool varies = false;  ///< From pixel to pixel. What does not is worked out on the host, in double.

  [[nodiscard]] SmallFloat small_float() const { return {index, static_cast<Rounding>(channel)}; }
};

Value uniform(int slot);
Value read_channel(int layer, int channel);
Value read_colour(int layer);
Value pixel_x();
Value pixel_y();
Value tile(const SharedTable& table);

Value rgb(const Value& r, const Value& g, const Value& b);
Value dot(const Value& a, const Value& b);

Value operator+(const Value& a, const Value& b);
Value operator-(const Value& a, const Value& b);
Value operator*(const Value& a, const Value& b);
Value operator/(const Value& a, const Value& b);
Value operator-(const Value& a);

Value min(const Value& a, const Value& b);
Value max(const Value& a, const Value& b);
Value abs(const Value& x);
Value floor(const Value& x);
Value exp2(const Value& x);
/// Zero below zero.
Value sqrt(const Value& x);
/// Zero where `x` is zero or less.
Value pow(const Value& x, const Value& exponent);
/// Of the smallest normal float, where `x` is less.
Value log2(const Value& x);
/// ln(1 + x) and e^x - 1, precise near zero, for x within 0.2 of it. PQ is made of them.
Value log1p(const Value& x);
Value expm1(const Value& x);

/// The largest magnitude that `finite` lets in. Its square still fits a float.
inline constexpr double max_light = 1e18;

/// Cleans input: NaN and -Inf become 0, +Inf the largest half, and the rest is held within `max_light`.
Value finite(const Value& x);
Value narrow(const Value& x, SmallFloat format);

/// A table of one channel, on each channel of `position`.
Value read_line(const SharedTable& table, const Value& position);

/// A table made by `make_cube`.
Value read_cube(const SharedTable& table, const Value& position, Interpolation interpolation);

struct Less {
  Value left, right;
};
inline Less operator<(const Value& a, const Value& b) { return {a, b}; }
inline Less operator>(const Value& a, const Value& b) { return {b, a}; }

/// A true choice: a NaN in the branch not taken does no harm.
Value select(const Less& condition, const Value& if_true, const Value& if_false);

}  // namespace tonemill
