#include <algorithm>
#include <cmath>

#include "stages/corona/corona.h"
#include "stages/spatial/pyramid.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

/// Measured in Corona, with (0, 0) added.
double sigma_of_radius(double radius) {
  constexpr std::array<std::pair<double, double>, 8> measured{
      {{0, 0}, {1, 0.41}, {2, 0.55}, {4, 1.05}, {8, 2}, {16, 3.9}, {32, 7.5}, {50, 11.5}}};
  const auto* above = std::ranges::lower_bound(measured.begin() + 1, measured.end() - 1, radius, {},
                                               &std::pair<double, double>::first);
  const auto* below = above - 1;
  return std::lerp(below->second, above->second, (radius - below->first) / (above->first - below->first));
}

Value corona_blur_of(Context& s, const Value& c) {
  if (s.args.number("radius") == 0) return c;
  s.needs("neighbouring pixels");
  return gaussian_blur(s.plan, s.raster(c), sigma_of_radius(s.args.number("radius"))).pixel;
}

Parameter blur_radius(double initial) {
  return structural(
      number("radius", initial, {0, 50}, {0, 10}, "pixels", "About four times the Gaussian's σ."));
}

/// Alpha goes through the same filter, so that edges keep their colour.
Value filter_with_alpha(Context& s, const Value& c, const std::function<Value(const Value&)>& filter) {
  Value filtered = filter(c);
  if (s.picture.alpha) s.picture.alpha = saturate(filter(*s.picture.alpha));
  return filtered;
}

}  // namespace

Stage corona_blur() {
  return {.type = "corona.blur",
          .summary =
              "Corona's blur, as a Gaussian of the measured width. Corona's own lowers a lone pixel's peak "
              "about ten times further.",
          .fidelity = Fidelity::approximate,
          .source = corona_study,
          .parameters = {blur_radius(1.33)},
          .takes = whole_picture,
          .role = Role::scene_light,
          .build = [](Context& s, const Value& c) {
            return filter_with_alpha(s, c, [&](const Value& x) { return corona_blur_of(s, x); });
          }};
}

Stage corona_sharpen() {
  return {.type = "corona.sharpen",
          .summary =
              "Corona's sharpening, as an unsharp mask with the same Gaussian. Corona's own boosts lone "
              "highlights four to five times more.",
          .fidelity = Fidelity::approximate,
          .source = corona_study,
          .parameters = {number("amount", 1, {0, 10}, {0, 3}, "",
                                "The mask is added by this to the power 1.76, as measured."),
                         blur_radius(0.5)},
          .takes = whole_picture,
          .role = Role::scene_light,
          .build = [](Context& s, const Value& c) {
            return filter_with_alpha(s, c, [&](const Value& x) {
              return x + pow(s.number("amount"), 1.76) * (x - corona_blur_of(s, x));
            });
          }};
}

}  // namespace tonemill::stages
