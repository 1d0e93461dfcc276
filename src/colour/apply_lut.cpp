#include "colour/apply_lut.h"

#include "graph/functions.h"
#include "graph/matrix.h"

namespace tonemill {
namespace {

struct Applier {
  Value c;
  Interpolation interpolation;

  Value operator()(const Lut::Affine& affine) const {
    const auto& m = affine.rows;
    return Matrix::of([&](int i, int j) { return m[4 * i + j]; }) * c + rgb(m[3], m[7], m[11]);
  }

  Value operator()(const Lut::Clamp& limits) const { return clamp(c, limits.low, limits.high); }

  Value operator()(const Lut::Log& shaper) const {
    const Value u = log2(1 + abs(c) / shaper.knee) / shaper.stops();
    return select(c < 0, -u, u);
  }

  Value operator()(const Lut::Curves& curves) const {
    const auto channel = [&](int i) {
      return read_line(curves.channels[i], c[i] * (curves.channels[i]->size - 1));
    };
    return rgb(channel(0), channel(1), channel(2));
  }

  Value operator()(const Lut::Cube& cube) const {
    return read_cube(cube.table, c * (cube.table->size - 1), cube.interpolation.value_or(interpolation));
  }
};

}  // namespace

Value apply_lut(const Lut& lut, const Value& c, Interpolation interpolation) {
  Applier applier{c, interpolation};
  for (const Lut::Operation& operation : lut.operations) applier.c = std::visit(applier, operation);
  return applier.c;
}

}  // namespace tonemill
