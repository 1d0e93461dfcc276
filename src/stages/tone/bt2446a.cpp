#include <utility>

#include "colour/primaries.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

constexpr double hdr_nits = 1000;
constexpr double sdr_nits = 100;

/// The pieces do not join exactly; the report has them so.
Value bt2446_luma_curve(const Value& y) {
  const auto rho = [](double nits) { return 1 + 32 * pow(nits / 10000, 1 / bt1886_gamma); };
  // Near black, adding and taking away 1 would cost a float its last two digits.
  const auto ln_of_one_plus = [](const Value& x) { return select(x < 0.2, log1p(x), log(1 + x)); };
  const auto exp_less_one = [](const Value& x) { return select(x < 0.2, expm1(x), exp(x) - 1); };
  const Value p = ln_of_one_plus((rho(hdr_nits) - 1) * y) / log(rho(hdr_nits));
  const Value k =
      select(p > 0.7399, select(p < 0.9909, polynomial(p, std::array{-1.151, 2.7811, -0.6302}), (p + 1) / 2),
             1.077 * p);
  return exp_less_one(k * log(rho(sdr_nits))) / (rho(sdr_nits) - 1);
}

Value method_a(Context& s, const Value& c) {
  const Value light = c * (std::exchange(s.signal().nits_per_unit, sdr_nits) / hdr_nits);
  const Value e = pow(saturate(light), 1 / bt1886_gamma);
  if (!s.args.flag("colour")) return pow(bt2446_luma_curve(e), bt1886_gamma);

  const Value y = luminance(e, rec2020);
  const Value G = bt2446_luma_curve(y);
  const Value delta = (e - y) * select(y > 0, G / (1.1 * y), 0);
  const Value Cr = delta[0] / 1.4746;
  return pow(G - max(0.1 * Cr, 0) + delta, bt1886_gamma);
}

}  // namespace

Stage bt2446a() {
  return {.type = "bt2446a",
          .summary =
              "Converts 1000 cd/m² HDR to 100 cd/m² SDR. Brighter input is clipped, and saturated colours "
              "can pass 1.",
          .source = "ITU-R BT.2446 method A, as libplacebo and nope.gl implement it",
          .parameters = {flag("colour", true, "The whole method. Off, its luma curve runs on each channel.")},
          .takes = {rec2020},
          .role = Role::tone_mapper,
          .build = method_a};
}

}  // namespace tonemill::stages
