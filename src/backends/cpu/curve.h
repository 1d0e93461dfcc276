#pragma once

#include <mutex>

#include "backends/cpu/program.h"
#include "backends/curve_fit.h"

namespace tonemill::cpu {

struct Program::Curve {
  explicit Curve(const Value& of_input);

  /// Fitted again only when a uniform that the function reads has changed.
  std::shared_ptr<const CurveTable> table(std::span<const double> uniforms);

  const Graph function;
  const Program exact;

 private:
  std::mutex mutex_;
  std::vector<double> fitted_for_;
  std::shared_ptr<const CurveTable> table_;
};

}  // namespace tonemill::cpu
