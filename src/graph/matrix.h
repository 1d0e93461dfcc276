#pragma once

#include <array>

#include "graph/value.h"

namespace tonemill {

/// A 3 x 3 matrix, written by rows, that multiplies column vectors. One made of constants folds as it is
/// used.
struct Matrix {
  std::array<std::array<Value, 3>, 3> rows;

  Matrix(const std::array<Value, 3>& first, const std::array<Value, 3>& second,
         const std::array<Value, 3>& third)
      : rows{first, second, third} {}

  static Matrix diagonal(const Value& d) { return {{d[0], 0, 0}, {0, d[1], 0}, {0, 0, d[2]}}; }

  [[nodiscard]] Value row(int i) const { return rgb(rows[i][0], rows[i][1], rows[i][2]); }
  [[nodiscard]] Value determinant() const;
  [[nodiscard]] Matrix inverse() const;
};

Value operator*(const Matrix& m, const Value& c);
Matrix operator*(const Matrix& a, const Matrix& b);

}  // namespace tonemill
