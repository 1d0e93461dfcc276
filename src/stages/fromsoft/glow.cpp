#include "stages/fromsoft/fromsoft.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

/// Thirteen bilinear taps, grouped into three separable filters.
Raster halve_glow(Plan& plan, const Raster& level) {
  using Offsets = std::vector<Bilinear::Offset>;
  const Extent to = halved(level.extent());
  const auto taps = [&](const Offsets& across, const Offsets& down) {
    return plan.filter(level, to, Bilinear{across}, Bilinear{down}).pixel;
  };
  const Value middle_row = taps({{0, 0.09818182}, {-1, 0.059550285}, {1, 0.059550285}}, {{0, 1}});
  const Value middle_column = taps({{0, 1}}, {{-0.47140452, 0.08785695}, {0.47140452, 0.08785695}});
  const Value sides = taps({{-0.5, 1}, {0.5, 1}}, {{0.707106, 0.06747935},
                                                   {-0.7071006, 0.06747961},
                                                   {0.23570226, 0.08427146},
                                                   {-0.23570226, 0.08427146}});
  return {middle_row + middle_column + sides, level.shape.with(to)};
}

Value add_glow_chain(Context& s, const Value& c) {
  const std::optional<Value> glow = s.second_input();
  if (!glow) return c;
  s.needs("neighbouring pixels");
  s.picture.light_has_spread = true;
  const Extent half = halved(s.extent());
  std::vector<Raster> levels{s.plan.filter(s.raster(positive_light(*glow)), half, Bilinear())};
  for (int i = 0; i < s.args.integer("levels"); ++i) levels.push_back(halve_glow(s.plan, levels.back()));
  levels.erase(levels.begin());  // The half-size level is replaced, not added to.
  const Raster quarter = climb_levels(s.plan, levels, s.number("smoothness"));
  const Raster glare = s.plan.filter(quarter.with(s.number("scale") * quarter.pixel), half, Bilinear());
  return c + s.plan.filter(glare, s.extent(), Bilinear()).pixel;
}

}  // namespace

Stage fromsoft_glow() {
  return {.type = "fromsoft.glow",
          .summary =
              "Elden Ring's glow: a second picture, blurred, exposed with the scene and added. With none "
              "named, it does nothing.",
          .source = fromsoft_observed,
          .parameters =
              second_input_parameters() +
              Parameters{
                  integer("levels", 7, {1, 10}, "Halvings below half size."),
                  number("smoothness", 1.2, {0, 10}, {0, 2}, "", "Each level's weight beside the one above."),
                  number("scale", 5, {0, 1000}, {0, 10}, "", "What a flat glow is multiplied by.")},
          .takes = whole_picture,
          .role = Role::scene_light,
          .build = add_glow_chain};
}

}  // namespace tonemill::stages
