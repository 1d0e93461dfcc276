#include <algorithm>

#include "colour/primaries.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

Value stops_over_grey(Context& s, const Value& c) {
  if (const std::optional<Value> frozen = s.frozen_reading()) return *frozen;
  constexpr int max_cells = 96;  // Along a side. A firefly spoils one cell, which is then trimmed.
  const Extent extent = s.extent();
  const Extent grid{std::min(extent.width, max_cells), std::min(extent.height, max_cells)};
  const Value Y = clamp(luminance(c, s.signal().primaries), 0, max_light);
  const Value is_lit = saturate(Y / 1e-9);
  const Raster cells = s.plan.filter(s.raster(rgb(Y, is_lit, 0)), grid, Box());
  const Value& cell = cells.pixel;

  const double rate = s.args.number("speed");
  return s.plan.add_meter(
      {s.id, s.args.number("trim"), rate, rate, 0, s.args.flag("look_ahead"), s.args.flag("highlights")},
      cells.with(log2(cell[0] / max(cell[1], 1e-20) / s.number("grey"))), cell[1]);
}

Value meter_and_expose(Context& s, const Value& c) {
  return s.expose(c, exp2(clamp(-stops_over_grey(s, c), -s.number("max_stops"), s.number("max_stops"))));
}

}  // namespace

Stage auto_exposure() {
  return {
      .type = "auto_exposure",
      .summary =
          "Exposes the picture's typical luminance to mid grey. Empty black does not count, and an all-black "
          "frame is left alone.",
      .source = "A trimmed mean of log luminance",
      .parameters =
          {number("grey", mid_grey, {0.001, 10}, {0.05, 0.5}, "", "What the typical luminance becomes."),
           structural(number("trim", 0.1, {0, 0.49}, {0, 0.49}, "",
                             "The share of the picture left out at the dark end, and again at the bright.")),
           number("max_stops", 24, {0, 32}, {0, 24}, "stops",
                  "The most that it moves the exposure, either way."),
           structural(number("speed", 1, {0, 100}, {0, 5}, "1/s",
                             "Over time, the gap to the target shrinks tenfold in 1 / speed seconds.")),
           flag("look_ahead", false,
                "In a sequence of files, count later frames as much as earlier ones, and start "
                "afresh at cuts."),
           flag("highlights", false,
                "Lift a dark picture only until its highlights reach white, so that a night stays dark, and "
                "give a bright one up to a stop less for them.")},
      .takes = whole_picture,
      .role = Role::exposure,
      .build = meter_and_expose};
}

}  // namespace tonemill::stages
