#include "backends/sums.h"

namespace tonemill {

void Sum::add(const Sum& other, const Value& scale) {
  for (const auto& [step, factor] : other.factors) {
    const Value scaled = factor * scale;
    if (scaled->op != Op::constant || scaled->constant != 0) factors[step] = factors[step] + scaled;
  }
  offset = offset + other.offset * scale;
}

Sums::Sums(const Graph& graph, std::vector<int> curve_roots, bool merges)
    : graph_(graph), curve_roots_(std::move(curve_roots)), merges_(merges), uses_(graph.uses()) {
  for (const int output : graph.outputs) ++uses_[output];
}

Sum Sums::expand(int step) {
  Sum sum;
  if (op(step) == Op::multiply) {
    sum.add(operand(varying_arg(step)), fixed_arg(step));
  } else if (op(step) == Op::divide) {
    sum.add(operand(arg(step, 0)), 1 / value(arg(step, 1)));
  } else {
    sum.add(operand(arg(step, 0)), 1);
    sum.add(operand(arg(step, 1)), op(step) == Op::add ? 1 : -1);
  }
  return sum;
}

Sum Sums::operand(int step) {
  if (!varies(step)) return {.offset = value(step)};
  if (merges_ && is_linear(step) && !is_curve(step)) {
    if (!expansions_.contains(step)) expansions_[step] = expand(step);
    const Sum& sum = expansions_[step];
    // A single term is free to repeat in each user, unless it holds a product that they would repeat too.
    if (is_private(step) || (sum.factors.size() == 1 && !is_product(sum.factors.begin()->first))) return sum;
  }
  return {.factors = {{step, 1}}};
}

}  // namespace tonemill
