#pragma once

// ACES 2.0's tables are solved with the formulas that its pixels go through. Those are templates, over
// `Value` for pixels and over double, with the functions here, for the solver.

#include <algorithm>
#include <array>
#include <cmath>

#include "graph/functions.h"
#include "graph/matrix.h"

namespace tonemill::aces2 {

inline double select(bool condition, double if_true, double if_false) {
  return condition ? if_true : if_false;
}
inline double min(double a, double b) { return std::min(a, b); }
inline double max(double a, double b) { return std::max(a, b); }
inline double abs(double x) { return std::abs(x); }
inline double square(double x) { return x * x; }
inline double sqrt(double x) { return std::sqrt(std::max(x, 0.0)); }
inline double pow(double x, double exponent) { return x > 0 ? std::pow(x, exponent) : 0; }
inline double log2(double x) { return std::log2(x); }
inline double mix(double a, double b, double t) { return a + (b - a) * t; }

template <class Number>
using Three = std::array<Number, 3>;

class FixedMatrix {
 public:
  explicit FixedMatrix(const Matrix& constants) {
    for (int i = 0; i < 9; ++i) rows_[i / 3][i % 3] = constants.rows[i / 3][i % 3]->constant;
  }

  template <class Number>
  Three<Number> operator*(const Three<Number>& c) const {
    const auto row = [&](int i) { return rows_[i][0] * c[0] + rows_[i][1] * c[1] + rows_[i][2] * c[2]; };
    return {row(0), row(1), row(2)};
  }

 private:
  Three<Three<double>> rows_{};
};

}  // namespace tonemill::aces2
