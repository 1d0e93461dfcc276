#include <tonemill/photometry.h>

#include "core/fail.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

Value camera_scale(const Context& s) {
  const bool has_camera = s.args.has("aperture") || s.args.has("shutter") || s.args.has("iso");
  if (int{s.args.has("ev100")} + int{s.args.has("lux")} + int{has_camera} > 1) {
    fail("give only one of ev100, lux, or a camera's aperture, shutter and iso; KEY=unset clears one");
  }
  if (s.args.has("ev100")) return scale_from_ev100(s.number("ev100"));
  if (s.args.has("lux")) return scale_from_ev100(ev100_from_lux(s.number("lux")));
  if (!has_camera) return 1;
  const auto setting = [&](const char* name, double sunny_16) {
    return s.args.has(name) ? s.number(name) : sunny_16;
  };
  return scale_from_ev100(
      ev100_from_camera(setting("aperture", 16), setting("shutter", 0.01), setting("iso", 100)));
}

Value exposure_scale(const Context& s) {
  constexpr double most = 1e38 / max_light;  // So that no light overflows a float.
  return min(exp2(s.number("stops")) * s.number("scale") * camera_scale(s), most);
}

}  // namespace

Stage exposure() {
  return {.type = "exposure",
          .summary =
              "Scales the light, in stops. With ev100, lux or camera settings, it exposes a scene given in "
              "cd/m².",
          .source = "Lagarde and de Rousiers, Moving Frostbite to Physically Based Rendering 3.0; Praxis",
          .parameters = {number("stops", 0, {-32, 32}, {-8, 8}, "stops", "Each one doubles the light."),
                         factor(number("scale", 1, {1e-9, 1e9}, {0.01, 10}, "", "The same as a factor.")),
                         number("ev100", unset, {-20, 32}, {-4, 18}, "EV",
                                "Scales by 1 / (1.2 · 2^ev100). A sunny day is 15."),
                         factor(number("lux", unset, {1e-6, 1e10}, {1, 120000}, "lx",
                                       "The illuminance that exposes to 1.")),
                         factor(number("aperture", unset, {0.5, 256}, {1, 22}, "f-number",
                                       "16 if only shutter or iso is set.")),
                         factor(number("shutter", unset, {1e-6, 3600}, {0.0001, 1}, "s",
                                       "1/100 if only aperture or iso is set. A fraction is understood.")),
                         factor(number("iso", unset, {1, 1e6}, {50, 6400}, "", "100 if not set."))},
          .role = Role::exposure,
          .build = [](Context& s, const Value& c) { return s.expose(c, exposure_scale(s)); },
          .camera_keys = {"ev100", "lux", "aperture", "shutter", "iso"},
          .undo = [](Context& s, const Value& c) { return c / exposure_scale(s); }};
}

}  // namespace tonemill::stages
