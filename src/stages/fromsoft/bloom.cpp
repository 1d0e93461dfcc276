#include <cmath>

#include "stages/fromsoft/fromsoft.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

Resample seven_tap_blur(Extent extent, double spacing) {
  constexpr double sigma_taps = 1.5;
  std::vector<Taps::Offset> offsets;
  double total = 0;
  for (int tap = -3; tap <= 3; ++tap) {
    offsets.push_back({tap * spacing, std::exp(-0.5 * std::pow(tap / sigma_taps, 2))});
    total += offsets.back().weight;
  }
  for (Taps::Offset& offset : offsets) offset.weight /= total;
  return Resample::bilinear(extent, extent, offsets);
}

Value bright_pass(const Context& s, const Value& c) {
  const Value Y = max(dot(yebis_weights(), c), 0);
  const Value b = c * (max(Y - s.number("threshold"), 0) / (Y + 1e-4));
  return mix(b, dot(yebis_weights(), b), s.number("desaturation"));
}

Value add_bloom_chain(Context& s, const Value& c) {
  s.needs("neighbouring pixels");
  s.picture.light_has_spread = true;
  std::vector<Level> levels;
  Level last{positive_light(c), s.picture.extent};
  for (int i = 0; i < s.args.integer("levels"); ++i) {
    const Extent extent = halved(last.extent);
    const Value tapped = s.plan.resample(last.image, Resample::bilinear(last.extent, extent));
    last = {s.plan.resample(i == 0 ? bright_pass(s, tapped) : tapped,
                            seven_tap_blur(extent, s.args.number("radius_scale"))),
            extent};
    levels.push_back(last);
  }
  const Value glare = climb_levels(s.plan, levels, s.number("smooth"));
  return c + s.number("alpha") * s.number("luminance") *
                 s.plan.resample(glare, Resample::bilinear(levels[0].extent, s.picture.extent));
}

}  // namespace

Value climb_levels(Plan& plan, const std::vector<Level>& levels, const Value& smooth) {
  Value sum = levels.back().image;
  Value total_weight = 1;
  for (std::size_t i = levels.size() - 1; i > 0; --i) {
    sum = levels[i - 1].image +
          smooth * plan.resample(sum, Resample::bilinear(levels[i].extent, levels[i - 1].extent));
    total_weight = 1 + smooth * total_weight;
  }
  return sum / total_weight;
}

Stage fromsoft_bloom() {
  return {
      .type = "fromsoft.bloom",
      .summary =
          "The games' bloom: a bright pass at half size, then a chain of blurred halvings. Its width is in "
          "pixels, as theirs is.",
      .fidelity = Fidelity::derived,
      .source = fromsoft_read,
      .parameters = {integer("levels", 7, {1, 8}, "Halvings."),
                     number("threshold", 0.5, {0, 1000}, {0, 2}, "",
                            "The exposed luminance above which light blooms."),
                     number("alpha", 0.25, {0, 100}, {0, 1}, "", "Strength."),
                     number("luminance", 1, {0, 100}, {0, 4}, "", "Multiplies alpha."),
                     number("smooth", 1, {0, 10}, {0, 2}, "", "Each level's weight beside the one above."),
                     structural(number("radius_scale", 1, {0, 16}, {0, 4}, "",
                                       "The spacing of the blur's seven taps.")),
                     number("desaturation", 0, {-10, 10}, {0, 1}, "",
                            "Sturate Ctrl: 1 makes the bloom grey.")},
      .takes = whole_picture,
      .role = Role::scene_light,
      .build = add_bloom_chain};
}

}  // namespace tonemill::stages
