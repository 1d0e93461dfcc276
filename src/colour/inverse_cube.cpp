#include "colour/inverse_cube.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "graph/evaluate.h"

namespace tonemill {
namespace {

constexpr int inverse_size = 17;

/// Coordinate descent on the squared error. It is damped, so what the grade has flattened stays where it is.
Triple nearest_source(const std::function<Triple(const Triple&)>& graded, const Triple& wanted) {
  constexpr int most_sweeps = 24;
  constexpr double probe = 0.01, damping = 0.02, settled = 5e-4;
  Triple source = wanted;
  for (int sweep = 0; sweep < most_sweeps; ++sweep) {
    double moved = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double step = source[axis] < 0.5 ? probe : -probe;
      Triple beside = source;
      beside[axis] += step;
      const Triple here = graded(source), there = graded(beside);
      double pull = 0, stiffness = damping;
      for (int c = 0; c < 3; ++c) {
        const double slope = (there[c] - here[c]) / step;
        pull += slope * (wanted[c] - here[c]);
        stiffness += slope * slope;
      }
      const double next = std::clamp(source[axis] + std::clamp(pull / stiffness, -0.2, 0.2), 0.0, 1.0);
      moved += std::abs(next - std::exchange(source[axis], next));
    }
    if (moved < settled) break;
  }
  return source;
}

}  // namespace

SharedTable inverse_cube(const std::function<Value(const Value&)>& grade,
                         const std::vector<double>& uniforms) {
  const Graph graph({grade(read_colour(0))});
  Evaluator evaluator(graph, uniforms);
  const Image pixel = Image::planar({1, 1}, 3);
  const auto graded = [&](const Triple& colour) {
    for (int c = 0; c < 3; ++c) pixel.set(0, 0, c, colour[c]);
    evaluator.run({.layers = {&pixel, 1}});
    return evaluator.output(0);
  };
  constexpr double last = inverse_size - 1;
  return make_cube(inverse_size, [&](int r, int g, int b) {
    return nearest_source(graded, {r / last, g / last, b / last});
  });
}

}  // namespace tonemill
