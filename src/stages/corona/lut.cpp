#include "colour/apply_lut.h"
#include "stages/corona/corona.h"
#include "stages/grade/sdr_grade.h"

namespace tonemill::stages {

namespace {

Value through_corona_lut(Context& s, const Value& c) {
  const Lut table = s.assets.lut(s.args.text("file"), "auto", 0);
  const auto look_up = [&](const Value& x) { return apply_lut(table, x, Interpolation::trilinear); };
  const std::string& space = s.args.text("space");
  Value graded;
  if (space == "log") {
    graded = in_corona_gamma(s, log(max(c, 0) * 189.94085693359375 + 2.073321580886841) / 7.849999904632568,
                             look_up);
    s.signal().referred = Referred::sdr_display;
  } else {
    s.rests_on(std::string("a colour above 1 is scaled into the table and back, as in ") + render_batch,
               Fidelity::derived);
    const Value scale = max(largest(c), 1);
    graded = scale * (space == "linear" ? look_up(c / scale) : in_corona_gamma(s, c / scale, look_up));
  }
  return cross_fade(c, graded, s.number("opacity"));
}

}  // namespace

Stage corona_lut() {
  return corona_operator(
      "lut", Role::grade, Fidelity::derived,
      "Corona's LUT: trilinear, and blended in linear light. The rule for colours above 1 is from "
      "RenderBatch.",
      {file("file", "The table."),
       number("opacity", 1, {0, 1}, {0, 1}, "", "The table's share of the result."),
       choice("space", "gamma", {"gamma", "log", "linear"}, "What the table is fed. Log is close to Cineon."),
       text("corona_path", "Where Corona finds the file, kept for export.")},
      [](Context& s, const Value& c) {
        if (s.args.text("space") == "log") return through_corona_lut(s, c);
        return within_sdr(s, c, [&](const Value& sdr) { return through_corona_lut(s, sdr); });
      });
}

}  // namespace tonemill::stages
