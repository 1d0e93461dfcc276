#pragma once

#include <memory>
#include <span>
#include <vector>

#include "backends/cpu/curve.h"
#include "backends/cpu/pieces.h"
#include "backends/cpu/program.h"
#include "graph/evaluate.h"

namespace tonemill::cpu {

/// A program with values for its uniforms: ready to run, from any number of threads.
class Binding {
 public:
  Binding(const Program& program, std::span<const double> uniforms);

  /// Compiles nothing, and allocates nothing unless a curve has to be fitted again.
  void set_uniforms(std::span<const double> uniforms);

  /// Evaluates the rows of `into`, the first of which is row `top` of the picture. `inputs` holds the same
  /// rows of each of the program's inputs, and `layers` the whole of those that it samples.
  void run(std::span<const Image> inputs, int top, const Image& into,
           std::span<const Image> layers = {}) const;

  const Program* program;
  std::vector<float> constants;
  std::vector<std::shared_ptr<const CurveTable>> tables;
  std::vector<Binding> exact_curves;
  Fetch fetch;

 private:
  Evaluator evaluator_;
  int register_count_ = 0;  ///< With those of the exact curves, which follow the program's own.
};

}  // namespace tonemill::cpu
