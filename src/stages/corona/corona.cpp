#include "stages/corona/corona.h"
#include "stages/stage.h"

namespace tonemill::stages {
namespace {

/// Corona's fast power, which is within 1e-4 of the true one. Zero at zero and below.
/// These minimax polynomials reproduce both of the study's nine-digit figures for the conversion pair.
Value corona_pow(const Value& x, const Value& y) {
  const Value e = floor(log2(x));
  const Value m = x * exp2(-e);
  const Value log = e + (m - 1) * polynomial(m, std::array{0.0596515483, -0.4657256443, 1.4811664752,
                                                           -2.5207496258, 2.8882704548});
  const Value z = clamp(y * log, -126, 126);
  return select(
      x > 1e-37,
      exp2(floor(z)) * polynomial(z - floor(z), std::array{0.078024521, 0.22606716, 0.69583356, 0.9999252}),
      0);
}

}  // namespace

Stage corona_operator(const std::string& name, Role role, Fidelity fidelity, const std::string& summary,
                      const Parameters& parameters, Value (*build)(Context&, const Value&)) {
  return {.type = "corona." + name,
          .summary = summary,
          .fidelity = fidelity,
          .source = corona_study,
          .parameters = parameters + Parameters{text("tag", "Corona's own numbers for it, kept for export.")},
          .takes = {.primaries = rec709, .encoded_too = true},
          .role = role,
          .build = build};
}

Value in_corona_gamma(const Context& s, const Value& c, const std::function<Value(const Value&)>& work) {
  if (!s.signal().is_linear()) return work(c);
  return pow(min(work(corona_pow(c, 1 / corona_gamma)), 1e8), corona_gamma);
}

Stage corona_linear_to_srgb() {
  return corona_operator(
      "linear_to_srgb", Role::encoding, Fidelity::derived,
      "The conversion that Corona puts before its [sRGB] operators: its fast power of 1 / 2.2.", {},
      [](Context& s, const Value& c) {
        s.signal().transfer = Transfer::gamma;
        s.signal().gamma = corona_gamma;
        return corona_pow(c, 1 / corona_gamma);
      });
}

Stage corona_srgb_to_linear() {
  return corona_operator("srgb_to_linear", Role::encoding, Fidelity::derived,
                         "The conversion after them: a power of 2.2.", {}, [](Context& s, const Value& c) {
                           s.signal().transfer = Transfer::linear;
                           return pow(min(c, 1e8), corona_gamma);
                         });
}

}  // namespace tonemill::stages
