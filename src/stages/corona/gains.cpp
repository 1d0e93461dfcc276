#include "colour/black_body.h"
#include "colour/primaries.h"
#include "stages/corona/corona.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

Parameter colour_temperature() {
  return number("temperature", 6500, {2000, 99999}, {2500, 12000}, "K", "6500 changes nothing.");
}

Value balance_by_gains(Context& s, const Value& c) {
  const Matrix rgb_from_xyz{{3.2406, -1.5372, -0.4986}, {-0.9689, 1.8758, 0.0415}, {0.0557, -0.2040, 1.0570}};
  const Value gains =
      (rgb_from_xyz * black_body_xyz(6500)) / (rgb_from_xyz * black_body_xyz(s.number("temperature")));
  return c * (gains / dot(gains, 1.0 / 3));
}

Value balance_by_matrix(Context& s, const Value& c) {
  const Matrix xyz = xyz_from_rgb(rec709);
  return xyz.inverse() * bradford(black_body_xyz(6500), black_body_xyz(s.number("temperature"))) * xyz * c;
}

}  // namespace

Stage corona_simple_exposure() {
  return corona_operator("simple_exposure", Role::exposure, Fidelity::exact, "Corona's Simple Exposure.",
                         {number("stops", 0, {-20, 20}, {-8, 8}, "stops", "Each one doubles the light.")},
                         [](Context& s, const Value& c) { return s.expose(c, exp2(s.number("stops"))); });
}

Stage corona_photographic_exposure() {
  return corona_operator("photographic_exposure", Role::exposure, Fidelity::exact,
                         "Corona's Photographic Exposure: a gain from a camera's settings.",
                         {factor(number("iso", 100, {0.001, 999999}, {50, 6400}, "", "Sensitivity.")),
                          factor(number("f_stop", 16, {0.01, 1000}, {1, 32}, "f-number", "Aperture.")),
                          factor(number("shutter_speed", 50, {0.0001, 1e6}, {1, 1000}, "1/s",
                                        "50 means a fiftieth of a second."))},
                         [](Context& s, const Value& c) {
                           return s.expose(c, 683 * 0.65 / 78 * s.number("iso") /
                                                  (s.number("shutter_speed") * square(s.number("f_stop"))));
                         });
}

Stage corona_tint() {
  return corona_operator("tint", Role::scene_light, Fidelity::exact,
                         "Corona's Tint: a gain for each channel.",
                         {numbers("tint", {1, 1, 1}, {0, 1000}, {0, 1}, "White changes nothing.")},
                         [](Context& s, const Value& c) { return c * s.colour("tint"); });
}

Stage corona_white_balance() {
  return corona_operator("white_balance", Role::scene_light, Fidelity::exact,
                         "Corona's legacy White Balance: gains from Planck's law.", {colour_temperature()},
                         balance_by_gains);
}

Stage corona_white_balance_improved() {
  return corona_operator("white_balance_improved", Role::scene_light, Fidelity::approximate,
                         "Corona's improved White Balance. Its matrices are not published; Bradford "
                         "adaptation between black bodies stands in.",
                         {colour_temperature()}, balance_by_matrix);
}

}  // namespace tonemill::stages
