#include <cmath>
#include <numbers>
#include <random>

#include "colour/encoding.h"
#include "colour/primaries.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

/// A square of even noise with a variance of 1, row after row. The generator's numbers are fixed by the
/// standard.
SharedTable noise_square(int side) {
  std::mt19937 random(side);
  Table table{side * side, 1, {}};
  for (int i = 0; i < side * side; ++i)
    table.values.push_back(static_cast<float>((std::ldexp(random(), -31) - 1) * std::numbers::sqrt3));
  return std::make_shared<Table>(std::move(table));
}

/// Two squares of different prime sides, so that the sum repeats in no picture. Each frame moves both.
Value white_noise(const Value& frame) {
  static const std::array squares{std::pair{113, noise_square(113)}, std::pair{127, noise_square(127)}};
  Value sum = 0;
  for (const auto& [side, table] : squares) {
    const Value x = whole_modulo(pixel_x() + whole_modulo(frame * 47, side), side);
    const Value y = whole_modulo(pixel_y() + whole_modulo(frame * 71, side), side);
    sum = sum + read_line(table, y * side + x);
  }
  return sum / std::numbers::sqrt2;
}

Value add_grain(Context& s, const Value& c) {
  s.needs("a pixel's position");
  constexpr double sigma_cells = 0.6;
  constexpr double full_hd_diagonal = 2203;
  const auto [width, height] = s.extent();
  const double cell_pixels = s.args.number("size") * std::hypot(width, height) / full_hd_diagonal;
  const auto cells_in = [&](int pixels) {
    return static_cast<int>(std::ceil(pixels / std::max(cell_pixels, 1.0)));
  };
  const Raster cells{white_noise(s.frame()), s.picture.shape.with({cells_in(width), cells_in(height)})};
  // Blurring weakens noise, and so does a pixel that is larger than a grain.
  const Value noise = s.plan.filter(cells, s.extent(), Gaussian{sigma_cells}).pixel *
                      (2 * sigma_cells / std::numbers::inv_sqrtpi * std::min(cell_pixels, 1.0));

  const Value light = decode(c, s.signal());
  const auto strength = [](const Value& Y) { return (1 - Y) / (1 + 3 * Y); };
  const Value spread =
      s.number("amount") * strength(saturate(luminance(light, s.signal().primaries))) / strength(mid_grey);
  // The second term keeps the mean light.
  return encode(light * exp(spread * (noise - spread / 2)), s.signal());
}

}  // namespace

Stage grain() {
  return {
      .type = "grain",
      .summary =
          "Film grain, which fades toward black and white. It is the same each time that a picture is "
          "rendered, and new in each frame of a sequence.",
      .source = "Tonemill's own",
      .parameters = {number("amount", 0.06, {0, 0.5}, {0, 0.25}, "",
                            "Its spread at mid grey, as a share of the light."),
                     structural(number("size", 1, {0.1, 20}, {0.5, 4}, "pixels",
                                       "Of a grain in a 1920 x 1080 picture. It scales with the picture."))},
      .takes = any_signal,
      .role = Role::grade,
      .build = add_grain};
}

}  // namespace tonemill::stages
