#include "jobs/table_look.h"

#include <tonemill/xbox.h>

#include "backends/renderer.h"
#include "colour/encoding.h"
#include "colour/primaries.h"
#include "jobs/accuracy.h"
#include "look/output.h"

namespace tonemill {

TableLook::TableLook(Look look, const PointwiseOptions& options, std::optional<Signal> output)
    : look_(std::move(look)), options_(options), output_(output), planned_(plan({1, 1})) {}

Signal TableLook::light() const {
  Signal signal = input_signal(look_);
  signal.transfer = Transfer::linear;
  return signal;
}

PlannedLook TableLook::plan(Extent extent) const {
  const auto finish = [&](Picture& picture, Plan&) {
    if (!output_) {
      encode_for_file(picture, look_.output);
    } else if (picture.signal.referred == Referred::hdr_display) {
      wrong_call("the look ends on HDR light, and this target gives SDR");
    } else {
      picture.colour = convert(picture.colour, picture.signal, *output_);
      picture.signal = *output_;
    }
    picture.colour = saturate(picture.colour);
  };
  const Pointwise job{"a table", true, options_.skip_spatial, options_.metered_stops};
  return plan_look(look_, {.extent = extent, .signal = light(), .pointwise = job}, {.finish = finish},
                   assets_);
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

TableLook xbox_table_look(Look look, const PointwiseOptions& options,
                          std::optional<double> paper_white_nits) {
  if (paper_white_nits || !look.input.is_given("nits_per_unit")) {
    Origin{"paper white", Error::Kind::wrong_call}.blame([&] {
      look.input.set("nits_per_unit", paper_white_nits.value_or(XboxToneMapper::usual_paper_white_nits));
    });
  }
  return {std::move(look), options, Signal()};
}

}  // namespace tonemill
