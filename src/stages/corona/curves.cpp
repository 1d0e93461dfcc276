#include <algorithm>

#include "core/fail.h"
#include "stages/corona/corona.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

/// Cubic Hermite pieces, with the tangents that the RenderBatch reader measured.
class PointCurve {
 public:
  PointCurve(const std::string& name, const Numbers& pairs) {
    for (std::size_t i = 0; i < pairs.size(); i += 2) {
      if (i > 0 && pairs[i] < x_.back() + 1e-6) fail("the points of {} must run from left to right", name);
      x_.push_back(pairs[i]);
      y_.push_back(pairs[i + 1]);
    }
  }

  [[nodiscard]] Value apply(const Value& x) const {
    if (x_.empty()) return x;
    const Value above = max(x - x_.back(), 0);
    if (x_.size() == 1) return y_[0] + above;
    constexpr int entries = 8192;
    const double step = (x_.back() - x_[0]) / (entries - 1);
    Table table{entries, 1, {}};
    for (int i = 0; i < entries; ++i) table.values.push_back(static_cast<float>(at(x_[0] + i * step)));
    return read_line(std::make_shared<Table>(std::move(table)), (x - x_[0]) / step) + above;
  }

 private:
  [[nodiscard]] double slope(std::size_t piece) const {
    return (y_[piece + 1] - y_[piece]) / (x_[piece + 1] - x_[piece]);
  }

  [[nodiscard]] double tangent(std::size_t point) const {
    if (x_.size() == 2) return slope(0);
    if (point == 0) return (3 * slope(0) - tangent(1)) / 2;
    if (point + 1 == x_.size()) return (3 * slope(point - 1) - tangent(point - 1)) / 2;
    return (slope(point - 1) + slope(point)) / 2;
  }

  [[nodiscard]] double at(double x) const {
    const std::size_t i = std::upper_bound(x_.begin() + 1, x_.end() - 1, x) - x_.begin() - 1;
    const double width = x_[i + 1] - x_[i];
    const double t = (x - x_[i]) / width;
    return y_[i] + (y_[i + 1] - y_[i]) * t * t * (3 - 2 * t) +
           width * t * (1 - t) * ((1 - t) * tangent(i) - t * tangent(i + 1));
  }

  Numbers x_;
  Numbers y_;
};

Value through_points(const std::string& name, const Numbers& pairs, const Value& x) {
  return PointCurve(name, pairs).apply(x);
}

Value apply_curves(Context& s, const Value& c) {
  const std::array keys{"master", "red", "green", "blue"};
  if (std::ranges::all_of(keys, [&](const char* key) { return s.args.numbers(key).empty(); })) return c;
  s.is_approximate();
  const auto through = [&](int curve, const Value& x) {
    return through_points(keys[curve], s.args.numbers(keys[curve]), x);
  };
  return in_corona_gamma(s, c, [&](const Value& encoded) {
    const Value x = through(0, encoded);
    return rgb(through(1, x[0]), through(2, x[1]), through(3, x[2]));
  });
}

}  // namespace

Stage corona_curves() {
  Stage stage = corona_operator(
      "curves", Role::grade, Fidelity::approximate,
      "Corona's Curves, on values in its gamma of 2.2: flat below the first point, "
      "and of slope 1 above the last.",
      {points("master", "For all channels, first.", through_points),
       points("red", "Then for red.", through_points), points("green", "For green.", through_points),
       points("blue", "For blue.", through_points)},
      apply_curves);
  stage.says_when_approximate = true;
  return stage;
}

}  // namespace tonemill::stages
