#include "colour/encoding.h"
#include "colour/primaries.h"
#include "stages/spatial/pyramid.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

/// Over what alpha covers, so that a cut-out gets no rim.
Value blurred_within_alpha(Context& s, const Value& image, double sigma_pixels) {
  const auto blurred = [&](const Value& x) { return gaussian_blur(s.plan, s.raster(x), sigma_pixels).pixel; };
  if (!s.picture.alpha) return blurred(image);
  const Value weight = *s.picture.alpha + 1e-3;
  return blurred(image * weight) / blurred(weight);
}

Value sharpen_luminance(Context& s, const Value& c) {
  s.needs("neighbouring pixels");
  constexpr double near_black = 0.02;  // Below it, noise would count as strong detail.
  constexpr double halo_limit_stops = 0.5;
  const Value light = decode(c, s.signal());
  const Value stops = log2(max(luminance(light, s.signal().primaries), 0) + near_black);
  const Value detail = stops - blurred_within_alpha(s, stops, s.args.number("radius"));
  const Value threshold = s.number("threshold");
  const Value above_noise = detail - clamp(detail, -threshold, threshold);
  return encode(light * exp2(soft_limit(s.number("amount") * above_noise, halo_limit_stops)), s.signal());
}

}  // namespace

Stage sharpen() {
  return {.type = "sharpen",
          .summary =
              "Sharpens brightness and leaves colour alone. No pixel moves by more than half a stop, so "
              "edges get no dark rings.",
          .source = "An unsharp mask on log luminance",
          .parameters = {number("amount", 0.6, {0, 10}, {0, 3}, "", "At 1, the finest detail doubles."),
                         structural(number("radius", 1, {0.2, 20}, {0.5, 3}, "pixels", "The Gaussian's σ.")),
                         number("threshold", 0.01, {0, 1}, {0, 0.2}, "stops",
                                "Fainter detail, such as noise, is left alone.")},
          .takes = any_signal,
          .role = Role::grade,
          .build = sharpen_luminance};
}

}  // namespace tonemill::stages
