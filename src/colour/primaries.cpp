#include "colour/primaries.h"

#include <cmath>

#include "core/fail.h"

namespace tonemill {
namespace {

Value xyz_of(const Chromaticity& c) { return rgb(c.x, c.y, 1 - c.x - c.y) / c.y; }

bool is_invertible(const Matrix& m) {
  const double size = std::abs(m.determinant()->constant);
  return size > 1e-6 && std::isfinite(size);
}

}  // namespace

Matrix xyz_from_rgb(const Primaries& primaries) {
  // Unscaled columns, because a primary of XYZ has y = 0.
  const auto& [r, g, b, white] = primaries;
  const Matrix columns{{r.x, g.x, b.x}, {r.y, g.y, b.y}, {1 - r.x - r.y, 1 - g.x - g.y, 1 - b.x - b.y}};
  Matrix result = columns * Matrix::diagonal(columns.inverse() * xyz_of(white));
  if (!is_invertible(result)) fail("the {} do not form a colour space", primaries.name());
  return result;
}

Matrix bradford(const Value& to_xyz, const Value& from_xyz) {
  const Matrix cone{{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}};
  return cone.inverse() * Matrix::diagonal((cone * to_xyz) / (cone * from_xyz)) * cone;
}

Value convert_primaries(const Value& c, const Primaries& from, const Primaries& to) {
  if (from.matches(to)) return c;
  Matrix xyz = xyz_from_rgb(from);
  if (!from.white.matches(to.white) && !from.matches(cie_xyz) && !to.matches(cie_xyz)) {
    xyz = bradford(xyz_of(to.white), xyz_of(from.white)) * xyz;
  }
  return chained_product(xyz_from_rgb(to).inverse() * xyz, c);
}

Value luminance(const Value& c, const Primaries& primaries) {
  if (primaries.matches(rec709)) return dot(rgb(0.2126, 0.7152, 0.0722), c);
  if (primaries.matches(rec2020)) return dot(rgb(0.2627, 0.6780, 0.0593), c);
  return dot(xyz_from_rgb(primaries).row(1), c);
}

Matrix rec2020_from_rec709() {
  return {{0.6274039, 0.3292830, 0.0433131},
          {0.0690973, 0.9195404, 0.0113623},
          {0.0163914, 0.0880133, 0.8955953}};
}

Matrix rec709_from_rec2020() {
  return {{1.6604910, -0.5876411, -0.0728499},
          {-0.1245505, 1.1328999, -0.0083494},
          {-0.0181508, -0.1005789, 1.1187297}};
}

}  // namespace tonemill
