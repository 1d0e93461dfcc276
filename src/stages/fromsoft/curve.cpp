#include <cmath>

#include "core/fail.h"
#include "graph/evaluate.h"
#include "stages/fromsoft/fromsoft.h"
#include "stages/stage.h"
#include "stages/tone/hejl.h"

namespace tonemill::stages {

namespace {

constexpr int curve_entries = 1024;
constexpr double curve_knee = 0.2;

Value curve_of_mode(const Arguments& args, const Value& x) {
  switch (const int mode = args.integer("mode")) {
  case 8: {
    const Value z = pow(x * args.number("white_balance"), args.number("contrast"));
    return z / (1 + z);
  }
  case 7:
    return mix(1 - exp2(-1.442695 * x), pow(1 - exp2(-4.456669 * x), 3), args.number("filmic_contrast"));
  case 3: return x * (1 + 0.01 * x) / (1 + x);
  case 0: return hejl_burgess_dawson(max(x - 0.004, 0));
  default:
    fail(
        "mode {} has no known formula; the modes are 8 (ReinhardEx), 7 (Sensitometric), 3 (Reinhard) and 0 "
        "(Filmic)",
        mode);
  }
}

Value light_at(const Value& position) {
  const Value u = (position + 0.5) / curve_entries;
  return curve_knee * u / (1 - u);
}

SharedTable curve_table(const Arguments& args, double exponent) {
  return tabulate(curve_entries, [&](const Value& i) {
    return narrow(pow(curve_of_mode(args, light_at(i)), exponent), {.rounding = Rounding::toward_zero});
  });
}

Value tabled_tone_map(Context& s, const Value& c) {
  if (s.args.integer("mode") != 8)
    s.rests_on(std::string("this mode is from ") + fromsoft_read, Fidelity::derived);
  s.picture.constants[reinhard_contrast_constant] = s.args.number("contrast");
  s.signal().gamma = s.args.number("gamma");  // For fromsoft.grade's input power, unless the table takes it.
  const bool table_encodes = s.args.flag("gamma_in_table");
  if (table_encodes) s.signal().transfer = Transfer::gamma;
  const Value x = positive_light(c);
  return read_line(curve_table(s.args, table_encodes ? 1 / s.signal().gamma : 1),
                   curve_entries * (x / (x + curve_knee)) - 0.5);
}

/// By a table of where the curve first reaches each code.
Value light_before_curve(Context& s, const Value& /*c*/) {
  s.picture.convert_to(s.signal().linear());
  const SharedTable curve = curve_table(s.args, 1);
  Table positions{curve_entries, 1, {}};
  int below = 0;
  for (int i = 0; i < curve_entries; ++i) {
    const float wanted = std::pow(static_cast<float>(i) / (curve_entries - 1), 2.0F);
    while (below + 2 < curve_entries && curve->values[below + 1] < wanted) ++below;
    const float rise = std::max(curve->values[below + 1] - curve->values[below], 1e-20F);
    positions.values.push_back(static_cast<float>(below) +
                               std::clamp((wanted - curve->values[below]) / rise, 0.0F, 1.0F));
  }
  // Nearer to white, one code is a stop or more, and would throw the channels far apart.
  constexpr double highest_trusted = 0.94;
  return light_at(read_line(std::make_shared<Table>(positions),
                            sqrt(min(s.picture.colour, highest_trusted)) * (curve_entries - 1)));
}

}  // namespace

Stage fromsoft_curve() {
  return {
      .type = "fromsoft.curve",
      .summary =
          "The games' tone curve: 1024 half floats, read on each channel at x / (x + 0.2). Black comes out "
          "as the first entry, not 0.",
      .source = fromsoft_observed,
      .parameters = {structural(
                         number("contrast", 1.45, {0.01, 10}, {0.5, 3}, "", "ReinhardContrast, for mode 8.")),
                     structural(number("white_balance", 1.7, {0, 100}, {0.2, 4}, "",
                                       "ReinhardWhiteBalance, for mode 8: a gain.")),
                     integer("mode", 8, {0, 8},
                             "ToneMapMode: 8 ReinhardEx, which is observed, or 7 Sensitometric, 3 Reinhard "
                             "or 0 Filmic, which are inferred."),
                     structural(number("filmic_contrast", 0.5, {-10, 10}, {0, 1}, "", "For mode 7.")),
                     structural(number("gamma", 2.2, {1, 4}, {1.8, 2.6}, "",
                                       "The games' one gamma, which `fromsoft.grade` applies.")),
                     flag("gamma_in_table", false,
                          "Apply the gamma in this table instead, as the games do with their flag clear."),
                     integer("value_id", unset, {-2e9, 2e9},
                             "The value ID that the look was imported from, kept for export.")},
      .role = Role::tone_mapper,
      .build = tabled_tone_map,
      .undo = light_before_curve,
      .hdr_stage = "fromsoft.hdr"};
}

}  // namespace tonemill::stages
