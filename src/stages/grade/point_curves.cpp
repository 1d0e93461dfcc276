#include "stages/grade/point_curves.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"

namespace tonemill::stages {
namespace {

constexpr std::array curve_keys{"master", "red", "green", "blue"};

class PointCurve {
 public:
  PointCurve(const std::string& name, const Numbers& pairs, Tangents tangents) : tangents_(tangents) {
    for (std::size_t i = 0; i < pairs.size(); i += 2) {
      if (i > 0 && pairs[i] < x_.back() + 1e-6) fail("the points of {} must run from left to right", name);
      x_.push_back(pairs[i]);
      y_.push_back(pairs[i + 1]);
    }
  }

  [[nodiscard]] Value apply(const Value& x) const {
    if (x_.size() == 1) return y_[0];
    constexpr int entries = 8192;
    const double step = (x_.back() - x_[0]) / (entries - 1);
    Table table{entries, 1, {}};
    for (int i = 0; i < entries; ++i) table.values.push_back(static_cast<float>(at(x_[0] + i * step)));
    return read_line(std::make_shared<Table>(std::move(table)), (x - x_[0]) / step);
  }

 private:
  [[nodiscard]] double slope(std::size_t piece) const {
    return (y_[piece + 1] - y_[piece]) / (x_[piece + 1] - x_[piece]);
  }

  [[nodiscard]] double averaged_tangent(std::size_t point) const {
    if (x_.size() == 2) return slope(0);
    if (point == 0) return (3 * slope(0) - tangent(1)) / 2;
    if (point + 1 == x_.size()) return (3 * slope(point - 1) - tangent(point - 1)) / 2;
    return (slope(point - 1) + slope(point)) / 2;
  }

  [[nodiscard]] double tangent(std::size_t point) const {
    const double averaged = averaged_tangent(point);
    if (tangents_ == Tangents::averaged) return averaged;
    const double before = slope(point > 0 ? point - 1 : 0);
    const double after = slope(std::min(point, x_.size() - 2));
    if (before * after <= 0 || averaged * after <= 0) return 0;
    return std::copysign(std::min({std::abs(averaged), 3 * std::abs(before), 3 * std::abs(after)}), after);
  }

  [[nodiscard]] double at(double x) const {
    const std::size_t i = std::upper_bound(x_.begin() + 1, x_.end() - 1, x) - x_.begin() - 1;
    const double width = x_[i + 1] - x_[i];
    const double t = (x - x_[i]) / width;
    return y_[i] + (y_[i + 1] - y_[i]) * t * t * (3 - 2 * t) +
           width * t * (1 - t) * ((1 - t) * tangent(i) - t * tangent(i + 1));
  }

  Tangents tangents_;
  Numbers x_;
  Numbers y_;
};

}  // namespace

Value through_points(const std::string& name, const Numbers& pairs, Tangents tangents, const Value& x) {
  return PointCurve(name, pairs, tangents).apply(x);
}

Parameters curve_parameters(decltype(Parameter::curve) curve) {
  return {points(curve_keys[0], "For all channels, first.", curve),
          points(curve_keys[1], "Then for red.", curve), points(curve_keys[2], "For green.", curve),
          points(curve_keys[3], "For blue.", curve)};
}

bool has_curve_points(const Arguments& args) {
  return std::ranges::any_of(curve_keys, [&](const char* key) { return !args.numbers(key).empty(); });
}

Value through_curves(const Arguments& args, const Value& codes) {
  const auto through = [&](int curve, const Value& x) {
    const char* key = curve_keys[curve];
    return args.parameter(key).curve(key, args.numbers(key), x);
  };
  const Value x = through(0, codes);
  return rgb(through(1, x[0]), through(2, x[1]), through(3, x[2]));
}

}  // namespace tonemill::stages
