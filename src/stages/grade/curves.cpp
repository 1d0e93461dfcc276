#include <algorithm>

#include "stages/grade/point_curves.h"
#include "stages/grade/sdr_grade.h"

namespace tonemill::stages {

namespace {

Value drawn_curve(const std::string& name, const Numbers& pairs, const Value& x) {
  if (pairs.empty()) return x;
  if (pairs.size() == 2 && pairs[0] > 0.01 && pairs[0] < 0.99)
    return drawn_curve(name, {0, 0, pairs[0], pairs[1], 1, 1}, x);
  const Value beyond = x - clamp(x, std::min(pairs[0], 0.0), std::max(pairs[pairs.size() - 2], 1.0));
  return through_points(name, pairs, Tangents::monotone, x) + beyond;
}

Value apply_drawn_curves(Context& s, const Value& c) {
  if (!has_curve_points(s.args)) return c;
  return on_sdr_codes(s, c, [&](const Value& codes) { return through_curves(s.args, codes); });
}

}  // namespace

Stage curves() {
  return {.type = "curves",
          .summary =
              "Curves through points, on the picture's codes from 0 to 1. They never overshoot, and are flat "
              "beyond the first and last point. One point alone bends the line from black to white.",
          .source = "Fritsch and Carlson, Monotone piecewise cubic interpolation (1980)",
          .parameters = curve_parameters(drawn_curve),
          .takes = any_signal,
          .role = Role::grade,
          .build = apply_drawn_curves};
}

}  // namespace tonemill::stages
