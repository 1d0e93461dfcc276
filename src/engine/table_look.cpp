#include "engine/table_look.h"

#include "analysis/accuracy.h"
#include "backends/renderer.h"
#include "colour/primaries.h"

namespace tonemill {

TableLook::TableLook(Look look, const PointwiseOptions& options, InputFiles files, Target target)
    : look_(std::move(look)), files_(std::move(files)), target_(std::move(target)) {
  target_.form = Target::Form::encoded;
  target_.pointwise = options.for_job("a table");
  planned_ = plan({1, 1});
}

PlannedLook TableLook::plan(Extent extent) const {
  return Pipeline(look_, {extent, light()}, {target_}, files_).planned();
}

Image TableLook::run(const Image& colours) const {
  Image result = Image::planar(colours.extent, 3);
  make_renderer(Backend::cpu, plan(colours.extent).plan)->render({source_of(colours)}, result);
  return result;
}

Image TableLook::lattice(int size, const LutSpace& space) const {
  const Image codes = Image::planar({size * size, size}, 3);
  for (int b = 0; b < size; ++b) {
    for (int i = 0; i < size * size; ++i) {
      const std::array entry{i % size, i / size, b};
      for (int c = 0; c < 3; ++c) codes.set(i, b, c, entry[c] / (size - 1.0));
    }
  }
  const Primaries own = light().primaries;
  return compute(codes, [&](const Value& c) {
    return convert_primaries(space.decode(c), space.primaries.value_or(own), own);
  });
}

Value TableLook::shaped(const Value& c, const LutSpace& space) const {
  const Primaries own = light().primaries;
  return space.encode(convert_primaries(c, own, space.primaries.value_or(own)));
}

}  // namespace tonemill
