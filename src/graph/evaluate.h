#pragma once

// What each instruction means, in double. Constants, uniforms, curve fits and the reference back end all
// come through here.

#include <array>
#include <span>
#include <vector>

#include "core/image.h"
#include "graph/graph.h"

namespace tonemill {

/// A value's three channels. A single number fills all three.
using Triple = std::array<double, 3>;

/// For any node but a leaf or a sample.
Triple apply_node(const Node& node, const std::array<Triple, max_args>& args);

/// Where a graph is evaluated.
struct Place {
  int x = 0;
  int y = 0;
  std::span<const Image> layers = {};
};

class Evaluator {
 public:
  Evaluator(const Graph& graph, std::span<const double> uniforms);

  /// Works out the steps that are the same for every pixel. Allocates nothing.
  void set_uniforms(std::span<const double> uniforms);
  /// Works out the others.
  void run(const Place& place);

  [[nodiscard]] const Triple& output(int i) const { return results_[graph_->outputs[i]]; }
  [[nodiscard]] const Triple& step(int i) const { return results_[i]; }

 private:
  void compute(int step, std::span<const double> uniforms, const Place& place);

  const Graph* graph_;
  std::vector<int> varying_steps_;
  std::vector<Triple> results_;
};

/// A line of a formula's values, worked out in double.
SharedTable tabulate(int size, const std::function<Value(const Value& index)>& entry);

/// A value that is the same for every pixel.
Triple evaluate(const Value& value, std::span<const double> uniforms = {});

}  // namespace tonemill
