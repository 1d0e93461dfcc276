#include "stages/fromsoft/fromsoft.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

/// Among the picture's constants: in log2, what the meter is taken to have read of a screenshot's scene.
constexpr const char* screenshot_level = "the screenshot's level";

Value as_r11g11b10f(const Value& c) {
  const auto stored = [&](int channel, int bits) {
    return narrow(max(c[channel], 0), {bits, Rounding::toward_zero});
  };
  return rgb(stored(0, 6), stored(1, 6), stored(2, 5));
}

/// How many stops the adapted scene lies above middle gray: x. The games add 20 to keep it positive on the
/// GPU and take it off again, which changes nothing.
Value adapted_stops(Context& s, const Value& c, const Value& undo_pre_exposure) {
  if (const auto level = s.picture.constants.find(screenshot_level); level != s.picture.constants.end())
    return level->second - s.number("middle_gray");
  if (const std::optional<Value> frozen = s.frozen_reading()) return *frozen;
  const Extent extent = s.extent();
  // A tap that touches NaN or infinity reads as 0. This outweighs any light beside it, so it does too.
  constexpr double spoilt = -1e30;
  Raster half = s.plan.filter(s.raster(s.where_scene_is_finite(c, spoilt)), halved(extent), Bilinear());
  if (s.args.flag("r11g11b10f"))
    half.pixel = select(half.pixel < -max_light, half.pixel, as_r11g11b10f(half.pixel));

  constexpr Extent cells{64, 64};
  constexpr Extent taps{256, 256};  // The 16 taps of all the cells form a regular grid.
  const Raster Y = s.plan.filter(half.with(dot(rgb(0.299, 0.587, 0.114), half.pixel)), taps, Bilinear());
  const Raster L = s.plan.filter(Y.with(log2(max(Y.pixel, 0) * undo_pre_exposure + 1e-5)), cells, Box());

  const auto from_centre = [&](const Value& cell) {
    return s.number("centre_weight") * (2 * (cell + 0.5) / cells.width - 1);
  };
  const Value r =
      sqrt(square(from_centre(pixel_x())) + square(from_centre(pixel_y()) * extent.height / extent.width));
  const Value w = 1 - pow(1 - exp2(-r), 3);
  // The games' three rounds of 4 x 4 means of (L w, w), and their ratio, are this weighted mean.
  return s.plan.add_meter({.id = s.id,
                           .rise_rate_per_second = s.args.number("light_speed"),
                           .fall_rate_per_second = s.args.number("dark_speed"),
                           .lag_frames = s.args.integer("lag_frames")},
                          L.with(L.pixel - s.number("middle_gray")), w);
}

Value soft_clamp(const Context& s, const Value& x) {
  const Value L = select(x > 0, s.number("adaption_max"), -abs(s.number("adaption_min")));
  return select(abs(L) > 0, L * (1 - exp(-x / L)), 0);
}

Value scene_exposure(Context& s, const Value& c) {
  const Value undo_pre_exposure = exp2(-s.number("pre_exposure"));
  const bool adapts = s.args.flag("auto") && !s.args.flag("freeze");
  const Value x = adapts ? adapted_stops(s, c, undo_pre_exposure) : 0;
  return s.expose(c, exp2(s.number("exposure") - soft_clamp(s, x)) * undo_pre_exposure);
}

/// A screenshot does not tell what the meter read, so its scene is taken to lie at middle gray.
Value light_before_exposure(Context& s, const Value& c) {
  s.picture.constants[screenshot_level] = s.args.number("middle_gray");
  return c * exp2(s.number("pre_exposure") - s.number("exposure"));
}

}  // namespace

Stage fromsoft_exposure() {
  return {
      .type = "fromsoft.exposure",
      .summary =
          "The games' centre-weighted meter, its adaptation and its soft clamp. Observed in Elden Ring, and "
          "inferred for Sekiro.",
      .source = fromsoft_observed,
      .parameters =
          {number("exposure", 0, {-20, 20}, {-2, 6}, "stops", "The exposure of a scene at middle gray."),
           flag("auto", true, "Off, the meter is not read."),
           flag("freeze", false, "FreezeAdaptionFade: the scene counts as middle gray."),
           number("middle_gray", -2, {-30, 30}, {-10, 0}, "log2", "The luminance that needs no adapting to."),
           number("centre_weight", 4, {0, 50}, {0, 10}, "", "0 weighs the whole frame alike."),
           number("adaption_max", 8, {0, 30}, {0, 8}, "stops", "The most that a bright scene is darkened."),
           number("adaption_min", -8, {-30, 30}, {-8, 0}, "stops",
                  "The most that a dark scene is brightened, stored negative."),
           structural(number("light_speed", 1, {0, 1000}, {0, 4}, "1/s",
                             "Toward a brighter scene, the gap shrinks tenfold in 1 / speed seconds.")),
           structural(number("dark_speed", 0.5, {0, 1000}, {0, 4}, "1/s", "The same toward a darker one.")),
           integer("lag_frames", 4, {0, 60}, "The age of the reading that is used."),
           number("pre_exposure", 0, {-20, 20}, {-8, 8}, "stops",
                  "What the frame was already brightened by when it was stored."),
           flag("r11g11b10f", false, "Round the meter's half-size copy as its render target does.")},
      .takes = whole_picture,
      .role = Role::exposure,
      .build = scene_exposure,
      .undo = light_before_exposure};
}

}  // namespace tonemill::stages
