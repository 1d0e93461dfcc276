#include <cmath>

#include "stages/fromsoft/fromsoft.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

Bilinear seven_tap_blur(double spacing) {
  constexpr double sigma_taps = 1.5;
  std::vector<Bilinear::Offset> offsets;
  double total = 0;
  for (int tap = -3; tap <= 3; ++tap) {
    offsets.push_back({tap * spacing, std::exp(-0.5 * std::pow(tap / sigma_taps, 2))});
    total += offsets.back().weight;
  }
  for (Bilinear::Offset& offset : offsets) offset.weight /= total;
  return {offsets};
}

Value bright_pass(const Context& s, const Value& c) {
  const Value Y = max(dot(yebis_weights(), c), 0);
  const Value b = c * (max(Y - s.number("threshold"), 0) / (Y + 1e-4));
  return mix(b, dot(yebis_weights(), b), s.number("desaturation"));
}

Value add_bloom_chain(Context& s, const Value& c) {
  s.needs("neighbouring pixels");
  s.picture.light_has_spread = true;
  std::vector<Raster> levels;
  Raster last = s.raster(positive_light(c));
  for (int i = 0; i < s.args.integer("levels"); ++i) {
    Raster tapped = s.plan.filter(last, halved(last.extent()), Bilinear());
    if (i == 0) tapped.pixel = bright_pass(s, tapped.pixel);
    last = s.plan.filter(tapped, tapped.extent(), seven_tap_blur(s.args.number("radius_scale")));
    levels.push_back(last);
  }
  const Raster glare = climb_levels(s.plan, levels, s.number("smooth"));
  return c + s.number("alpha") * s.number("luminance") * s.plan.filter(glare, s.extent(), Bilinear()).pixel;
}

}  // namespace

Raster climb_levels(Plan& plan, const std::vector<Raster>& levels, const Value& smooth) {
  Raster sum = levels.back();
  Value total_weight = 1;
  for (auto level = levels.rbegin() + 1; level != levels.rend(); ++level) {
    sum = level->with(level->pixel + smooth * plan.filter(sum, level->extent(), Bilinear()).pixel);
    total_weight = 1 + smooth * total_weight;
  }
  return sum.with(sum.pixel / total_weight);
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
