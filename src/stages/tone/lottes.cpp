#include "core/fail.h"
#include "graph/evaluate.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

Parameters lottes_parameters(double contrast, double shoulder, double white, double mid_out) {
  return {number("contrast", contrast, {0.5, 3}, {1, 2.5}, "", "The toe's exponent."),
          number("shoulder", shoulder, {0.5, 1}, {0.9, 1}, "", "Below 1, the curve keeps rising."),
          number("white", white, {1, 1000}, {2, 64}, "", "The value that comes out as 1."),
          number("mid_in", 0.18, {0.01, 0.9}, {0.05, 0.5}, "", "Mid grey going in."),
          number("mid_out", mid_out, {0.01, 0.9}, {0.05, 0.5}, "", "Mid grey coming out.")};
}

Value lottes_curve(const Context& s, const Value& x) {
  const Value a = s.number("contrast");
  const Value ad = a * s.number("shoulder");
  const Value H = s.number("white");
  const Value i = s.number("mid_in");
  const Value o = s.number("mid_out");
  const Value delta = o * (pow(H, ad) - pow(i, ad));
  const Value beta = (o * pow(H, a) - pow(i, a)) / delta;
  const Value kappa = (pow(H, ad) * pow(i, a) - o * pow(H, a) * pow(i, ad)) / delta;
  if (evaluate(min(beta, kappa), s.plan.uniforms)[0] <= 0) {
    fail("no curve of this contrast and shoulder passes through both mid grey and white without a pole");
  }
  return pow(x, a) / (beta * pow(x, ad) + kappa);
}

Value whiten_ratios(Context& s, const Value& light) {
  const Value c = positive_light(light);
  const Value p = max(largest(c), 1e-6);
  const Value t = lottes_curve(s, p);
  const Value crosstalk = square(square(min(t, 1e6)));
  return min(t * pow(abs(mix(pow(c / p, 1.0 / 16), 1, crosstalk)), 32), max_light);
}

}  // namespace

Stage lottes() {
  return {.type = "lottes",
          .summary = "Lottes's curve, on each channel, unclipped.",
          .source = "Timothy Lottes's curve, as in dmnsgn/glsl-tone-map",
          .parameters = lottes_parameters(1.6, 0.977, 8, 0.267),
          .role = Role::tone_mapper,
          .build = [](Context& s, const Value& c) { return lottes_curve(s, positive_light(c)); }};
}

Stage lottes_amd() {
  return {.type = "lottes.amd",
          .summary = "Lottes's curve on the largest channel, with crosstalk toward white, unclipped.",
          .source = "AMD's Cauldron, tonemappers.glsl",
          .parameters = lottes_parameters(2, 1, 16, 0.18),
          .role = Role::tone_mapper,
          .build = whiten_ratios};
}

}  // namespace tonemill::stages
