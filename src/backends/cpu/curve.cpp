#include "backends/cpu/curve.h"

namespace tonemill::cpu {

Program::Curve::Curve(const Value& of_input)
    : function({of_input}), exact(compile({of_input}, {.fit_curves = false})) {}

std::shared_ptr<const CurveTable> Program::Curve::table(std::span<const double> uniforms) {
  std::vector<double> used;
  for (const Graph::Step& step : function.steps) {
    if (step.value->op == Op::uniform) used.push_back(uniforms[step.value->index]);
  }
  {
    const std::scoped_lock lock(mutex_);
    if (table_ && used == fitted_for_) return table_;
  }
  // Not under the lock: while it waits for its parallel work, this thread may take up another frame's.
  auto fitted = std::make_shared<const CurveTable>(fit_curve(function, uniforms));
  const std::scoped_lock lock(mutex_);
  fitted_for_ = used;
  return table_ = fitted;
}

}  // namespace tonemill::cpu
