#include "colour/primaries.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

Value grade(Context& s, const Value& c) {
  const auto limited = [&](const Value& x) { return s.args.flag("clamp") ? saturate(x) : x; };
  const Value x = limited(c * s.colour("slope") + s.colour("offset"));
  const Value powered = select(x < 0, x, min(pow(x, s.colour("power")), max_light));
  return limited(mix(luminance(powered, rec709), powered, s.number("saturation")));
}

}  // namespace

Stage cdl() {
  return {.type = "cdl",
          .summary = "An ASC colour decision: (c · slope + offset)^power, then saturation.",
          .source = "ASC CDL 1.2",
          .parameters = {numbers("slope", {1, 1, 1}, {0, 1000}, {0, 4}, "Gain."),
                         numbers("offset", {0, 0, 0}, {-1000, 1000}, {-0.2, 0.2}, "Added after the gain."),
                         numbers("power", {1, 1, 1}, {0.01, 10}, {0.3, 3}, "Negative values pass unchanged."),
                         number("saturation", 1, {0, 10}, {0, 2}, "", "About Rec.709 luma."),
                         flag("clamp", false, "Clamp to 0..1 as version 1.2 does. Off, HDR values survive.")},
          .takes = any_signal,
          .role = Role::grade,
          .build = grade};
}

}  // namespace tonemill::stages
