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

Parameter lone_highlights() {
  return structural(number("highlights", 1, {0, 1}, {0, 1}, "",
                           "How far lone highlights are treated as measured. At 0 the filter is linear."));
}

struct Highlights {
  Value share;      ///< 1 for a pixel far brighter than the eight around it, and 0 along edges and lines.
  Value lone_part;  ///< The share of its light that it has over them.
};

/// The study measured what becomes of a lone highlight. What counts as one is our choice.
Highlights highlights_of(Context& s, const Value& c) {
  constexpr double from_stops = 2.5, to_stops = 5, near_black = 0.01;
  const Value level = max(largest(c), 0);
  const Value sum = s.plan.filter(s.raster(level), s.extent(), Bilinear{{{-1, 1}, {0, 1}, {1, 1}}}).pixel;
  const Value around = max(sum - level, 0) / 8;
  const Value share =
      s.number("highlights") * smoothstep(from_stops, to_stops, log2(level / (around + near_black)));
  return {share, share * (1 - around / max(level, near_black))};
}

bool is_linear_filter(const Context& s) {
  return s.args.number("radius") == 0 || s.args.number("highlights") == 0;
}

Value blur_with_low_peak(Context& s, const Value& c) {
  // Alpha goes through the linear filter, so that edges keep their colour.
  if (s.picture.alpha) s.picture.alpha = saturate(corona_blur_of(s, *s.picture.alpha));
  if (is_linear_filter(s)) return corona_blur_of(s, c);
  s.needs("neighbouring pixels");
  const Value lone = c * s.plan.store(s.raster(highlights_of(s, c).lone_part)).pixel;
  // A Gaussian whose peak is 1 / (2 radius)².
  const double wide_sigma = 2 * s.args.number("radius") / std::sqrt(2 * std::numbers::pi);
  const Value usual = corona_blur_of(s, c - lone);
  return usual + gaussian_blur(s.plan, s.raster(lone), wide_sigma).pixel;
}

Value sharpen_with_boost(Context& s, const Value& c) {
  const auto sharpened = [&](const Value& x, const Value& gain) {
    return x + gain * (x - corona_blur_of(s, x));
  };
  const Value amount = s.number("amount");
  if (s.picture.alpha) s.picture.alpha = saturate(sharpened(*s.picture.alpha, amount));
  if (is_linear_filter(s)) return sharpened(c, amount);
  s.needs("neighbouring pixels");
  return sharpened(c, mix(amount, 4.5 * pow(amount, 1.76), highlights_of(s, c).share));
}

}  // namespace

Stage corona_blur() {
  return {.type = "corona.blur",
          .summary =
              "Corona's blur, as a Gaussian of the measured width. A lone highlight is spread further, to "
              "the measured peak of 1 / (2 · radius)².",
          .fidelity = Fidelity::approximate,
          .source = corona_study,
          .parameters = {blur_radius(1.33), lone_highlights()},
          .takes = whole_picture,
          .role = Role::scene_light,
          .build = blur_with_low_peak};
}

Stage corona_sharpen() {
  return {.type = "corona.sharpen",
          .summary =
              "Corona's sharpening, as an unsharp mask with the same Gaussian. A lone highlight gets 4.5 · "
              "amount^1.76 of the mask, as measured.",
          .fidelity = Fidelity::approximate,
          .source = corona_study,
          .parameters = {number("amount", 1, {0, 10}, {0, 3}, "", "How much of the mask is added."),
                         blur_radius(0.5), lone_highlights()},
          .takes = whole_picture,
          .role = Role::scene_light,
          .build = sharpen_with_boost};
}

}  // namespace tonemill::stages
