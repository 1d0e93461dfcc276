#include "stages/corona/corona.h"
#include "stages/grade/point_curves.h"
#include "stages/grade/sdr_grade.h"

namespace tonemill::stages {

namespace {

Value corona_curve(const std::string& name, const Numbers& pairs, const Value& x) {
  if (pairs.empty()) return x;
  return through_points(name, pairs, Tangents::averaged, x) + max(x - pairs[pairs.size() - 2], 0);
}

Value apply_corona_curves(Context& s, const Value& c) {
  if (!has_curve_points(s.args)) return c;
  s.is_approximate(std::string("the tangents and the ends are those of ") + render_batch);
  return within_sdr(s, c, [&](const Value& sdr) {
    return in_corona_gamma(s, sdr, [&](const Value& codes) { return through_curves(s.args, codes); });
  });
}

}  // namespace

Stage corona_curves() {
  Stage stage = corona_operator("curves", Role::grade, Fidelity::approximate,
                                "Corona's Curves, on values in its gamma of 2.2: flat below the first point, "
                                "and of slope 1 above the last. The tangents are from RenderBatch.",
                                curve_parameters(corona_curve), apply_corona_curves);
  stage.says_when_approximate = true;
  return stage;
}

}  // namespace tonemill::stages
