#include "graph/value.h"

#include <algorithm>
#include <utility>

#include "graph/evaluate.h"

namespace tonemill {
namespace {

/// Frees the nodes under it in a loop, since a long chain of destructors would overflow the stack.
struct OwnedNode : Node {
  explicit OwnedNode(Node node) : Node(std::move(node)) {}

  ~OwnedNode() {
    thread_local std::vector<Value>* to_free = nullptr;
    if (to_free != nullptr) {
      for (Value& arg : args) to_free->push_back(std::move(arg));
      return;
    }
    for (to_free = &args; !args.empty();) {
      const Value last = std::move(args.back());
      args.pop_back();
    }
    to_free = nullptr;
  }
};

bool is(const Value& value, double number) { return value->op == Op::constant && value->constant == number; }

bool is_constant(const Value& value) {
  return value->op == Op::constant ||
         (value->op == Op::join && std::ranges::all_of(value->args, is_constant));
}

Node completed(Node node) {
  node.varies = takes_layer(node.op) || node.op == Op::x || node.op == Op::y || node.op == Op::tile;
  node.width = node.op == Op::join || is_cube_read(node.op) ? 3 : 1;
  for (const Value& arg : node.args) {
    node.varies = node.varies || arg->varies;
    if (node.op != Op::channel && node.op != Op::dot) node.width = std::max(node.width, arg->width);
  }
  return node;
}

Node folded(Node node) {
  if (node.args.empty() || node.varies || node.op == Op::join || !std::ranges::all_of(node.args, is_constant))
    return node;
  std::array<Triple, max_args> args{};
  for (std::size_t i = 0; i < node.args.size(); ++i) {
    for (int c = 0; c < 3; ++c) args[i][c] = node.args[i][c]->constant;
  }
  const Triple result = apply_node(node, args);
  if (node.width == 1) return {.constant = result[0]};
  return completed({Op::join, {result[0], result[1], result[2]}});
}

Value make(Op op, std::vector<Value> args) { return Value(Node{op, std::move(args)}); }

}  // namespace

Value::Value(double constant) : node_(std::make_shared<OwnedNode>(Node{.constant = constant})) {}

Value::Value(Node node) : node_(std::make_shared<OwnedNode>(folded(completed(std::move(node))))) {}

Value Value::operator[](int channel) const {
  if (node_->width == 1) return *this;
  if (node_->op == Op::join) return node_->args[channel];
  return Value(Node{.op = Op::channel, .args = {*this}, .channel = channel});
}

Value uniform(int slot) { return Value(Node{.op = Op::uniform, .index = slot}); }

Value read_channel(int layer, int channel) {
  return Value(Node{.op = Op::read, .index = layer, .channel = channel});
}

Value read_colour(int layer) {
  return rgb(read_channel(layer, 0), read_channel(layer, 1), read_channel(layer, 2));
}

Value pixel_x() { return make(Op::x, {}); }
Value pixel_y() { return make(Op::y, {}); }
Value tile(const SharedTable& table) { return Value(Node{.op = Op::tile, .table = table}); }

Value rgb(const Value& r, const Value& g, const Value& b) { return make(Op::join, {r, g, b}); }
Value dot(const Value& a, const Value& b) { return make(Op::dot, {a, b}); }

Value operator+(const Value& a, const Value& b) {
  if (is(a, 0)) return b;
  return is(b, 0) ? a : make(Op::add, {a, b});
}

Value operator-(const Value& a, const Value& b) { return is(b, 0) ? a : make(Op::subtract, {a, b}); }

Value operator*(const Value& a, const Value& b) {
  if (is(a, 1)) return b;
  return is(b, 1) ? a : make(Op::multiply, {a, b});
}

Value operator/(const Value& a, const Value& b) { return is(b, 1) ? a : make(Op::divide, {a, b}); }
Value operator-(const Value& a) { return -1 * a; }

Value min(const Value& a, const Value& b) { return make(Op::min, {a, b}); }
Value max(const Value& a, const Value& b) { return make(Op::max, {a, b}); }
Value abs(const Value& x) { return make(Op::abs, {x}); }
Value floor(const Value& x) { return make(Op::floor, {x}); }
Value exp2(const Value& x) { return make(Op::exp2, {x}); }
Value sqrt(const Value& x) { return make(Op::sqrt, {x}); }
Value pow(const Value& x, const Value& exponent) { return make(Op::pow, {x, exponent}); }
Value log2(const Value& x) { return make(Op::log2, {x}); }
Value log1p(const Value& x) { return make(Op::log1p, {x}); }
Value expm1(const Value& x) { return make(Op::expm1, {x}); }
Value finite(const Value& x) { return make(Op::finite, {x}); }

Value narrow(const Value& x, SmallFloat format) {
  return Value(Node{.op = Op::narrow,
                    .args = {x},
                    .index = format.fraction_bits,
                    .channel = static_cast<int>(format.rounding)});
}

Value read_line(const SharedTable& table, const Value& position) {
  return Value(Node{.op = Op::line, .args = {position}, .table = table});
}

Value read_cube(const SharedTable& table, const Value& position, Interpolation interpolation) {
  const Op op = interpolation == Interpolation::trilinear ? Op::trilinear : Op::tetrahedral;
  return Value(Node{.op = op, .args = {position[0], position[1], position[2]}, .table = table});
}

Value select(const Less& condition, const Value& if_true, const Value& if_false) {
  return make(Op::select_less, {condition.left, condition.right, if_true, if_false});
}

}  // namespace tonemill
