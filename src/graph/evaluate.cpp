#include "graph/evaluate.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace tonemill {
namespace {

Triple stretched(double number) { return {number, number, number}; }

double cleaned(double x) {
  if (std::isfinite(x)) return std::clamp(x, -max_light, max_light);
  return x > 0 ? half_max : 0;
}

/// The entry at or before a position, and the way from there to the next.
std::pair<int, double> locate(const Table& table, double position) {
  position = position > 0 ? std::min<double>(position, table.size - 1) : 0;
  const int entry = std::min(static_cast<int>(position), table.size - 2);
  return {entry, position - entry};
}

double on_line(const Table& table, double position) {
  const auto [entry, way] = locate(table, position);
  return (1 - way) * table.at(0, entry) + way * table.at(0, entry + 1);
}

double between_pixels(const Image& image, int channel, double x, double y) {
  const auto along = [](double position, int size, const auto& at) {
    position = position > 0 ? std::min<double>(position, size - 1) : 0;
    const int low = static_cast<int>(position);
    return std::lerp(at(low), at(std::min(low + 1, size - 1)), position - low);
  };
  return along(y, image.extent.height, [&](int row) {
    return along(x, image.extent.width, [&](int column) { return image.get(column, row, channel); });
  });
}

Triple in_cube(const Node& node, const Triple& position) {
  std::array<int, 3> entry{};
  Triple way{};
  for (int axis = 0; axis < 3; ++axis) std::tie(entry[axis], way[axis]) = locate(*node.table, position[axis]);
  Triple sum{};
  for (int corner = 0; corner < 8; ++corner) {
    double product = 1;
    double least_taken = 1;
    double most_left = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const bool taken = (corner >> axis & 1) != 0;
      product *= taken ? way[axis] : 1 - way[axis];
      least_taken = std::min(least_taken, taken ? way[axis] : 1);
      most_left = std::max(most_left, taken ? 0 : way[axis]);
    }
    // The tetrahedron's corners lie on the path that takes the axes from the longest way to the shortest.
    const double weight = node.op == Op::trilinear ? product : std::max(least_taken - most_left, 0.0);
    for (int c = 0; c < 3; ++c) {
      sum[c] += weight * node.table->at(c, entry[0] + (corner & 1), entry[1] + (corner >> 1 & 1),
                                        entry[2] + (corner >> 2));
    }
  }
  return sum;
}

double apply_to_channel(const Node& node, double a, double b, double c, double d) {
  switch (node.op) {
  case Op::line: return on_line(*node.table, a);
  case Op::add: return a + b;
  case Op::subtract: return a - b;
  case Op::multiply: return a * b;
  case Op::divide: return a / b;
  case Op::min: return std::min(a, b);
  case Op::max: return std::max(a, b);
  case Op::abs: return std::abs(a);
  case Op::sqrt: return std::sqrt(std::max(a, 0.0));
  case Op::log2: return std::log2(std::max<double>(a, std::numeric_limits<float>::min()));
  case Op::exp2: return std::exp2(a);
  case Op::log1p: return std::log1p(a);
  case Op::expm1: return std::expm1(a);
  case Op::pow: return a > 0 ? std::pow(a, b) : 0;
  case Op::select_less: return a < b ? c : d;
  case Op::floor: return std::floor(a);
  case Op::finite: return cleaned(a);
  case Op::narrow: return node.small_float().narrow(a);
  default: throw std::logic_error("not an instruction on one channel");
  }
}

}  // namespace

Triple apply_node(const Node& node, const std::array<Triple, max_args>& args) {
  const Triple& a = args[0];
  const Triple& b = args[1];
  const auto channel = [&](int c) { return apply_to_channel(node, a[c], b[c], args[2][c], args[3][c]); };
  switch (node.op) {
  case Op::join: return {a[0], b[0], args[2][0]};
  case Op::channel: return stretched(a[node.channel]);
  case Op::dot: return stretched(a[0] * b[0] + a[1] * b[1] + a[2] * b[2]);
  case Op::trilinear:
  case Op::tetrahedral: return in_cube(node, {a[0], b[0], args[2][0]});
  default: return node.width == 1 ? stretched(channel(0)) : Triple{channel(0), channel(1), channel(2)};
  }
}

Evaluator::Evaluator(const Graph& graph, std::span<const double> uniforms)
    : graph_(&graph), results_(graph.steps.size()) {
  for (int i = 0; i < graph.size(); ++i) {
    if (graph.steps[i].value->varies) varying_steps_.push_back(i);
  }
  set_uniforms(uniforms);
}

void Evaluator::set_uniforms(std::span<const double> uniforms) {
  for (int i = 0; i < graph_->size(); ++i) {
    if (!graph_->steps[i].value->varies) compute(i, uniforms, {});
  }
}

void Evaluator::run(const Place& place) {
  for (const int i : varying_steps_) compute(i, {}, place);
}

void Evaluator::compute(int step, std::span<const double> uniforms, const Place& place) {
  const Node& node = graph_->steps[step].value.node();
  const auto& args = graph_->steps[step].args;
  Triple& result = results_[step];
  switch (node.op) {
  case Op::constant: result = stretched(node.constant); break;
  case Op::uniform: result = stretched(uniforms[node.index]); break;
  case Op::read: result = stretched(place.layers[node.index].get(place.x, place.y, node.channel)); break;
  case Op::sample:
    result = stretched(
        between_pixels(place.layers[node.index], node.channel, results_[args[0]][0], results_[args[1]][0]));
    break;
  case Op::x: result = stretched(place.x); break;
  case Op::y: result = stretched(place.y); break;
  case Op::tile:
    result = stretched(node.table->at(0, place.x % node.table->size, place.y % node.table->size));
    break;
  default:
    result = apply_node(node, {results_[args[0]], results_[args[1]], results_[args[2]], results_[args[3]]});
  }
}

SharedTable tabulate(int size, const std::function<Value(const Value& index)>& entry) {
  const Graph graph({entry(pixel_x())});
  Evaluator evaluator(graph, {});
  Table table{size, 1, {}};
  for (int x = 0; x < size; ++x) {
    evaluator.run({x});
    table.values.push_back(static_cast<float>(evaluator.output(0)[0]));
  }
  return std::make_shared<Table>(std::move(table));
}

Triple evaluate(const Value& value, std::span<const double> uniforms) {
  const Graph graph({value});
  return Evaluator(graph, uniforms).output(0);
}

}  // namespace tonemill
