#include "stages/fromsoft/fromsoft.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

/// Each dispersion is split by sign and halved. That the first goes to red or blue, and the second to green
/// or to both, is our guess.
Value shifts_of_dispersions(const Context& s) {
  const Value first = s.number("dispersion_0") / 2;
  const Value second = s.number("dispersion_1") / 2;
  if (s.holds(abs(first) + abs(second) > 0))
    s.is_approximate("which channel each dispersion moves is our guess");
  return rgb(max(first, 0) + max(-second, 0), max(second, 0), max(-first, 0) + max(-second, 0));
}

Value shift_channels(Context& s, const Value& c) {
  const Value guessed = shifts_of_dispersions(s);
  const auto shifted = [&](int channel, const char* key) {
    const Value across = s.element(key, 0) + guessed[channel];
    const Value down = s.element(key, 1) + guessed[channel];
    if (!s.may_hold(abs(across) + abs(down) > 0)) return c[channel];
    s.needs("neighbouring pixels");
    const auto place = [](const Value& pixel, const Value& k, int size) {
      return pixel + k * (2 * pixel + 1 - size);
    };
    return sample(s.plan.store(s.raster(c[channel])), place(pixel_x(), across, s.extent().width),
                  place(pixel_y(), down, s.extent().height));
  };
  const std::array channels{shifted(0, "red"), shifted(1, "green"), shifted(2, "blue")};
  return rgb(channels[0], channels[1], channels[2]);
}

Parameter channel_shift(const char* name) {
  return numbers(name, {0, 0}, {-0.5, 0.5}, {-0.01, 0.01}, "That channel's k, across and down.");
}

}  // namespace

Stage fromsoft_aberration() {
  return {
      .type = "fromsoft.aberration",
      .summary =
          "The games' chromatic aberration: each channel is read at uv + k · (2 uv − 1). By the three k it "
          "is exact, and by the draw parameters' dispersions approximate.",
      .source = fromsoft_decompiled,
      .parameters = {number("dispersion_0", 0, {-1, 1}, {-0.01, 0.01}, "",
                            "ToneLateralDispersion[0], which adds to red's k, or below 0 to blue's."),
                     number("dispersion_1", 0, {-1, 1}, {-0.01, 0.01}, "",
                            "ToneLateralDispersion[1], which adds to green's k, or below 0 to the others'."),
                     channel_shift("red"), channel_shift("green"), channel_shift("blue")},
      .takes = any_signal,
      .role = Role::grade,
      .build = shift_channels};
}

}  // namespace tonemill::stages
