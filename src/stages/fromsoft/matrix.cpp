#include <cmath>

#include "stages/fromsoft/fromsoft.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

/// Q⁻¹ Rot(w / |w|, H) Q, with Q = I − (1 − w) wᵀ. The sense of the rotation is not known; this is
/// right-handed.
Matrix hue_rotation(double degrees) {
  const Value w = yebis_weights();
  const Value n = w / sqrt(dot(w, w));
  const double cosine = std::cos(degrees * std::numbers::pi / 180);
  const double sine = std::sin(degrees * std::numbers::pi / 180);
  const Matrix cross{{0, -n[2], n[1]}, {n[2], 0, -n[0]}, {-n[1], n[0], 0}};
  const Matrix Q = Matrix::of([&](int i, int j) { return (i == j ? 1 : 0) - (1 - w[i]) * w[j]; });
  const Matrix rotation = Matrix::of([&](int i, int j) {
    return (i == j ? cosine : 0) + sine * cross.rows[i][j] + (1 - cosine) * n[i] * n[j];
  });
  return Q.inverse() * rotation * Q;
}

struct Affine {
  Matrix matrix;
  Value offset;
};

Affine affine_of(const Context& s) {
  const double hue = s.args.number("hue");
  if (hue != 0) s.is_approximate("which way the hue turns is our guess");
  const Value w = yebis_weights();
  const Matrix saturate_colour =
      Matrix::of([&](int i, int j) { return mix(w[j], i == j ? 1 : 0, s.number("saturation")); });
  const Value contrast = s.number("contrast");
  const Matrix last = s.matrix("matrix", 4) * Matrix::diagonal(s.colour("scale"));
  const Matrix m = last * Matrix::diagonal(contrast * s.number("value")) * saturate_colour;
  const Value offset = last * (0.5 - 0.5 * contrast) +
                       rgb(s.element("matrix", 3), s.element("matrix", 7), s.element("matrix", 11));
  return {hue != 0 ? m * hue_rotation(hue) : m, offset};
}

Value colour_matrix(Context& s, const Value& c) {
  const auto [matrix, offset] = affine_of(s);
  return max(matrix * c + offset, 0);
}

Value colour_before_matrix(Context& s, const Value& c) {
  const auto [matrix, offset] = affine_of(s);
  const Matrix inverse = matrix.inverse();
  // What takes nearly all colour away cannot be undone.
  return s.choose(dot(abs(inverse * rgb(1, -1, 0.3)), 1) < 100, max(inverse * (c - offset), 0), c);
}

}  // namespace

Stage fromsoft_matrix() {
  return {.type = "fromsoft.matrix",
          .summary =
              "The games' 3 x 4 colour matrix, with negative results clamped. It applies hue, saturation, "
              "value, contrast, scale and matrix, in that order.",
          .fidelity = Fidelity::derived,
          .source = fromsoft_read,
          .parameters = {structural(
                             number("hue", 0, {-360, 360}, {-180, 180}, "degrees",
                                    "Which way the games turn is not known, so any but 0 is approximate.")),
                         number("saturation", 1, {0, 10}, {0, 2}, "", "0 is grey."),
                         number("value", 1, {0, 100}, {0, 2}, "", "Gain."),
                         number("contrast", 1, {0, 10}, {0, 2}, "", "About 0.5."),
                         numbers("scale", {1, 1, 1}, {0, 100}, {0, 2}, "Elden Ring's ColorScale."),
                         numbers("matrix", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}, {-1000, 1000}, {-2, 2},
                                 "Three rows, each dotted with (r, g, b, 1).")},
          .takes = any_signal,
          .role = Role::grade,
          .build = colour_matrix,
          .undo = colour_before_matrix};
}

}  // namespace tonemill::stages
