#include <cmath>

#include "core/fail.h"
#include "stages/corona/corona.h"
#include "stages/corona/kernels.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

/// Dispersion changes each channel's width, not its energy.
Triple bloom_widths_pixels(const Arguments& args, double size_pixels) {
  const double a = size_pixels * 0.0055;
  const double ci = args.number("color_intensity");
  const double tri = std::abs(2 * args.number("color_shift") - 1);
  return {a * (1 + ci * (0.26 * tri - 0.13)), a, a * (1 + ci * (0.45 - 0.58 * tri))};
}

/// Each line is two streaks, so N blades make N streaks if N is even and 2 N if it is odd.
int glare_line_count(const Arguments& args) {
  if (!args.has("blades")) return std::max(args.integer("streak_count"), 2);
  const int blades = args.integer("blades");
  if (blades == 1 || blades == 2) fail("an aperture has 3 blades or more, or 0 for a circle");
  return blades % 2 == 0 ? blades / 2 : blades;
}

Value add_bloom_and_glare(Context& s, const Value& c) {
  s.needs("neighbouring pixels");
  s.picture.light_has_spread = true;
  const Arguments& args = s.args;
  const Extent extent = s.extent();
  const double size_pixels = args.number("size") / 100 * std::hypot(extent.width, extent.height);
  const Value bright = clamp(c - s.number("threshold"), 0, max_light);
  std::vector<LensKernel> kernels;
  if (s.may_hold(s.number("bloom_intensity") > 0)) {
    kernels.push_back(moffat_kernel(extent, bloom_widths_pixels(args, size_pixels)));
    kernels.back().gain = s.number("bloom_intensity");
  }
  const Lines lines{glare_line_count(args), args.number("rotation"),
                    std::hypot(args.number("streak_blur") * size_pixels * 0.036, 2)};
  if (s.may_hold(s.number("glare_intensity") > 0) && lines.count > 0) {
    kernels.push_back(power_law_kernel(extent, lines));
    kernels.back().gain = s.number("glare_intensity");
  }
  return c + apply_lens(s.plan, s.raster(bright), kernels);
}

}  // namespace

Stage corona_bloom_glare() {
  return {.type = "corona.bloom_glare",
          .summary =
              "Corona's bloom, a Moffat kernel with a long tail, and its glare, power-law streaks. Both are "
              "added to the picture.",
          .fidelity = Fidelity::approximate,
          .source = corona_study,
          .parameters =
              {structural(number("size", 15, {0, 100}, {1, 100}, "%", "Of the picture's diagonal.")),
               number("threshold", 1, {0, 1e6}, {0, 10}, "", "Only each channel's light above this spreads."),
               number("bloom_intensity", 1, {0, 1e4}, {0, 10}, "",
                      "At 1, the bloom holds as much light as was above the threshold."),
               number("glare_intensity", 1, {0, 1e4}, {0, 10}, "", "Scales the streaks."),
               structural(number("color_intensity", 0.3, {0, 1}, {0, 1}, "",
                                 "How far red's and blue's widths differ from green's.")),
               structural(number("color_shift", 0.5, {0, 1}, {0, 1}, "",
                                 "At 0.5 blue is widest, and at 0 and 1 red.")),
               integer("streak_count", 3, {1, 8}, "Lines through a light. 1 gives 2, as measured."),
               structural(number("rotation", 15, {-36000, 36000}, {0, 180}, "degrees",
                                 "Of the first line, anticlockwise from horizontal.")),
               structural(number("streak_blur", 0.2, {0, 1}, {0, 1}, "", "Widens the lines.")),
               integer("blades", unset, {0, 16},
                       "An aperture's blades, which then decide the streaks. 0 is a circle, with none.")},
          .takes = whole_picture,
          .role = Role::scene_light,
          .build = add_bloom_and_glare};
}

}  // namespace tonemill::stages
