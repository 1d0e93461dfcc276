#include "colour/primaries.h"
#include "graph/evaluate.h"
#include "stages/fromsoft/fromsoft.h"
#include "stages/grade/sdr_grade.h"

namespace tonemill::stages {

namespace {

/// In paper whites: the curve is undone, and its upper half applied again 19 times as wide.
Value widened(const Value& b, double contrast) {
  const Value w = yebis_weights();
  const Value Y = dot(w, pow(b / max(1 - b, 0.01), 1 / contrast));
  const auto R = [&](const Value& v) {
    const Value z = pow(min(v, 1e3), contrast);
    return z / (1 + z);
  };
  const Value level = select(Y > 1, 0.5 + 19 * (R(1 + (Y - 1) / 19) - 0.5), R(Y));
  return b * (level / (dot(w, b) + 1e-4));
}

/// In steps of 10 bits. The pixel's place is reduced first, so that floats hold it whole.
Value ordered_noise() {
  const Value d = rgb(107, 97, 67);
  const Value n = 171 * whole_modulo(pixel_x(), d) + 231 * whole_modulo(pixel_y(), d) + (171 + 231) / 2.0;
  return whole_modulo(n, d) / d - 0.5;
}

Value hdr_branch(Context& s, const Value& c) {
  if (!s.args.has("peak_nits") || s.picture.is_hdr()) return c;
  const auto left = s.picture.constants.find(reinhard_contrast_constant);
  const double contrast = left != s.picture.constants.end() ? left->second : 1.45;
  const Value b = s.signal().is_linear() ? saturate(c) : pow(saturate(c), 2.2);
  const Value light = convert_primaries(widened(b, contrast), s.signal().primaries, rec2020);

  const double paper_white_nits = s.args.number("paper_white_nits");
  const double peak_nits = s.args.number("peak_nits");
  const double peak = peak_nits / paper_white_nits;
  const double top = evaluate(widened(rgb(1, 1, 1), contrast))[0];
  Value fitted = light;
  if (top > peak) {
    s.rests_on("the roll-off to a display that is dimmer than the branch's white is ours", Fidelity::derived);
    fitted = light / roll_off_divisor(largest(light) / peak, top / peak);
  }
  s.picture.colour = min(fitted, peak);
  s.signal() = {.primaries = rec2020,
                .referred = Referred::hdr_display,
                .nits_per_unit = paper_white_nits,
                .peak_nits = peak_nits};
  if (s.args.number("dither") == 0) return s.picture.colour;

  s.needs("a pixel's position");
  Signal codes = s.signal();
  codes.transfer = Transfer::pq;
  s.picture.convert_to(codes);
  return s.picture.colour + ordered_noise() * (s.number("dither") / 1023);
}

}  // namespace

Stage fromsoft_hdr() {
  return {.type = "fromsoft.hdr",
          .summary =
              "The games' HDR10 output, which widens the graded picture's highlights. With no peak it does "
              "nothing.",
          .fidelity = Fidelity::derived,
          .source = std::string(fromsoft_read) + "; " + fromsoft_decompiled,
          .parameters = {structural(number("peak_nits", unset, {100, 10000}, {400, 4000}, "cd/m²",
                                           "The display's peak.")),
                         structural(number("paper_white_nits", 250, {10, 10000}, {80, 400}, "cd/m²",
                                           "The games' own setting.")),
                         structural(number("dither", 0, {0, 64}, {0, 2}, "steps",
                                           "The games' pattern on the 10-bit code, from peak to peak."))},
          .takes = any_signal,
          .role = Role::grade,
          .build = hdr_branch,
          .peak_key = "peak_nits"};
}

}  // namespace tonemill::stages
