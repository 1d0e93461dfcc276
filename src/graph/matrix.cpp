#include "graph/matrix.h"

namespace tonemill {
namespace {

Value cofactor(const Matrix& m, int i, int j) {
  const auto at = [&](int down, int right) { return m.rows[(i + down) % 3][(j + right) % 3]; };
  return at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
}

}  // namespace

Value Matrix::determinant() const {
  return dot(row(0), rgb(cofactor(*this, 0, 0), cofactor(*this, 0, 1), cofactor(*this, 0, 2)));
}

Matrix Matrix::inverse() const {
  const Value scale = determinant();
  return Matrix::of([&](int i, int j) { return cofactor(*this, j, i) / scale; });
}

Value operator*(const Matrix& m, const Value& c) {
  return rgb(dot(m.row(0), c), dot(m.row(1), c), dot(m.row(2), c));
}

Matrix operator*(const Matrix& a, const Matrix& b) {
  return Matrix::of(
      [&](int i, int j) { return dot(a.row(i), rgb(b.rows[0][j], b.rows[1][j], b.rows[2][j])); });
}

}  // namespace tonemill
