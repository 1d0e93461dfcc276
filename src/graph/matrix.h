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

  /// From `at(row, column)`.
  template <class Element>
  static Matrix of(const Element& at) {
    return {{at(0, 0), at(0, 1), at(0, 2)}, {at(1, 0), at(1, 1), at(1, 2)}, {at(2, 0), at(2, 1), at(2, 2)}};
  }

  static Matrix diagonal(const Value& d) { return {{d[0], 0, 0}, {0, d[1], 0}, {0, 0, d[2]}}; }

  [[nodiscard]] Value row(int i) const { return rgb(rows[i][0], rows[i][1], rows[i][2]); }
  [[nodiscard]] Value determinant() const;
  [[nodiscard]] Matrix inverse() const;
};

Value operator*(const Matrix& m, const Value& c);
Matrix operator*(const Matrix& a, const Matrix& b);

/// `m * c`, but if `c` is itself a constant matrix's product, scaled or not, the two matrices become one. A
/// round trip then cancels in double, where in float one bright channel would swamp the others.
Value chained_product(const Matrix& m, const Value& c);

}  // namespace tonemill
