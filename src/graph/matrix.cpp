#include "graph/matrix.h"

#include <algorithm>
#include <optional>

namespace tonemill {
namespace {

Value cofactor(const Matrix& m, int i, int j) {
  const auto at = [&](int down, int right) { return m.rows[(i + down) % 3][(j + right) % 3]; };
  return at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
}

bool is_constant_row(const Value& row) {
  return row->op == Op::join &&
         std::ranges::all_of(row->args, [](const Value& each) { return each->op == Op::constant; });
}

std::optional<Value> merged_product(const Matrix& m, const Value& c) {
  if (c->op == Op::multiply && c->args[1]->width == 1) {
    const std::optional<Value> unscaled = merged_product(m, c->args[0]);
    return unscaled ? std::optional(*unscaled * c->args[1]) : std::nullopt;
  }
  const auto is_row_of_product = [&](const Value& channel) {
    return channel->op == Op::dot && is_constant_row(channel->args[0]) &&
           &channel->args[1].node() == &c[0]->args[1].node();
  };
  if (c->op != Op::join || !std::ranges::all_of(c->args, is_row_of_product)) return std::nullopt;
  return m * Matrix::of([&](int i, int j) { return c[i]->args[0][j]; }) * c[0]->args[1];
}

}  // namespace

Value chained_product(const Matrix& m, const Value& c) { return merged_product(m, c).value_or(m * c); }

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
