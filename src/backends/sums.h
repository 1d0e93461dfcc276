#pragma once

#include <map>

#include "graph/graph.h"

namespace tonemill {

/// offset + the sum of factor * step, where only the steps vary.
struct Sum {
  std::map<int, Value> factors = {};
  Value offset = 0;

  void add(const Sum& other, const Value& scale);
};

/// Reads a graph of single numbers with its additions and scalings merged. Nothing merges across a curve or a
/// clamp.
class Sums {
 public:
  Sums(const Graph& graph, std::vector<int> curve_roots, bool merges);

  /// Of a step that is linear.
  Sum expand(int step);
  /// Of any step, as a part of its user's sum.
  Sum operand(int step);

  [[nodiscard]] const Value& value(int step) const { return graph_.steps[step].value; }
  [[nodiscard]] Op op(int step) const { return value(step)->op; }
  [[nodiscard]] int arg(int step, int i) const { return graph_.steps[step].args[i]; }
  [[nodiscard]] bool varies(int step) const { return value(step)->varies; }

  /// The one argument of two that varies, or -1 if both do.
  [[nodiscard]] int varying_arg(int step) const {
    if (!varies(arg(step, 0))) return arg(step, 1);
    return varies(arg(step, 1)) ? -1 : arg(step, 0);
  }

  [[nodiscard]] const Value& fixed_arg(int step) const {
    return value(arg(step, varies(arg(step, 0)) ? 1 : 0));
  }

  [[nodiscard]] bool is_linear(int step) const {
    if (op(step) == Op::multiply) return varying_arg(step) >= 0;
    if (op(step) == Op::divide) return !varies(arg(step, 1));
    return op(step) == Op::add || op(step) == Op::subtract;
  }

  [[nodiscard]] bool is_curve(int step) const { return curve_roots_[step] >= 0; }

  /// Whether a step can vanish into the one instruction that uses it.
  [[nodiscard]] bool is_private(int step) const { return merges_ && uses_[step] == 1 && !is_curve(step); }

  [[nodiscard]] bool is_product(int step) const {
    return op(step) == Op::multiply && !is_linear(step) && is_private(step);
  }

 protected:
  const Graph& graph_;
  const std::vector<int> curve_roots_;

 private:
  bool merges_;
  std::vector<int> uses_;
  std::map<int, Sum> expansions_;
};

}  // namespace tonemill
