#include <utility>

#include "colour/primaries.h"
#include "core/fail.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

Extent sample_grid(const Context& s) {
  const int side = s.args.integer("samples");
  const int rows = s.args.has("samples_down") ? s.args.integer("samples_down") : side;
  return {side, rows * std::exchange(s.picture.sample_images, 1)};
}

Value average_samples(Context& s, const Value& c) {
  const Extent grid = sample_grid(s);
  if (grid == Extent{1, 1}) return c;
  s.needs("neighbouring pixels");
  const auto [width, height] = s.extent();
  if (s.draft.scene.has_extent && (width % grid.width != 0 || height % grid.height != 0)) {
    fail("a {} x {} image does not divide into pixels of {} x {} samples", width, height, grid.width,
         grid.height);
  }
  const Extent pixels{width / grid.width, height / grid.height};
  if (s.picture.alpha) s.picture.alpha = s.plan.filter(s.raster(*s.picture.alpha), pixels, Box()).pixel;
  const Raster averaged = s.plan.filter(s.raster(c), pixels, Box());
  s.picture.shape = averaged.shape;
  return averaged.pixel;
}

Value resolve_samples(Context& s, const Value& c) {
  const auto stored = [&](const Value& x) { return s.args.flag("half") ? narrow(x, {}) : x; };
  if (s.args.text("filter") == "box") return stored(average_samples(s, stored(c)));

  // A render target has no negative luminance; a file can, and must not bring the divisor to zero.
  const auto Y = [&](const Value& x) { return max(luminance(x, s.signal().primaries), 0); };
  const Value w = stored(average_samples(s, stored(c / (1 + Y(c)))));
  return min(w / max(1 - Y(w), 1 / half_max), half_max);
}

}  // namespace

Stage resolve() {
  return {
      .type = "resolve",
      .summary =
          "Averages each pixel's samples, as an MSAA resolve does: from a supersampled image, or from one "
          "image a sample with the option `samples`.",
      .source = "Karis, Tone mapping (2013); Praxis",
      .parameters =
          {choice("filter", "weighted", {"weighted", "box"},
                  "Weighted counts a sample by 1 / (1 + luminance), so a glint does not whiten its pixel."),
           integer("samples", 1, {1, 16}, "Samples along a pixel's side in a supersampled image: 2 for 4x."),
           integer("samples_down", unset, {1, 16}, "Samples down a pixel, if not as many as across."),
           flag("half", false, "Round the samples and their mean to half floats, as the render targets do.")},
      .takes = whole_picture,
      .role = Role::resize,
      .build = resolve_samples};
}

}  // namespace tonemill::stages
