#include "colour/primaries.h"
#include "colour/transfers.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

constexpr double nits_per_frame_buffer_unit = 100;
constexpr double paper_white_nits = 250;
constexpr double paper_white = paper_white_nits / nits_per_frame_buffer_unit;

/// The GT tone curve, version 2.
Value gt7_curve(const Value& x, const Value& P) {
  constexpr double alpha = 0.25;
  constexpr double m = 0.538;
  constexpr double l = 0.444;
  constexpr double tau = 1.28;
  constexpr double k = (1 - l) / (1 - alpha);
  const Value toe = m * pow(x / m, tau);
  const Value shoulder = P * (l + k) - P * k * exp(l / k - x / (k * P));
  return select(x < l * P, mix(toe, x, smoothstep(0, m, x)), shoulder);
}

/// On Rec.2020 light in frame-buffer units, up to the peak P.
Value gt7_operator(const Value& c, const Value& P) {
  // The sample's inverse matrices are rounded, and the rounding is part of the operator.
  const Matrix N_I{{1, 0.00860904, 0.11103}, {1, -0.00860904, -0.11103}, {1, 0.560031, -0.320627}};
  const Matrix N_L{
      {3.43661, -2.50645, 0.0698454}, {-0.79133, 1.9836, -0.192271}, {-0.0259499, -0.0989137, 1.12486}};
  constexpr double nits = nits_per_frame_buffer_unit;

  const Value q = gt7_curve(c, P);
  const Value ucs = ictcp_from_nits(nits * c);
  const Value I_q = ictcp_from_nits(nits * q)[0];
  const Value phi = 1 - smoothstep(0.98, 1.16, ucs[0] / pq_from_nits(nits * P));
  const Value u = max(N_L * nits_from_pq(N_I * rgb(I_q, phi * ucs[1], phi * ucs[2])) / nits, 0);
  return min(0.4 * q + 0.6 * u, P);
}

bool is_hdr(const Context& s) { return s.args.has("peak_nits"); }

Value to_display(Context& s, const Value& c) {
  if (!is_hdr(s)) return gt7_operator(c, paper_white);
  s.signal().referred = Referred::hdr_display;
  s.picture.sdr_white_nits = paper_white_nits;
  s.signal().peak_nits = s.args.number("peak_nits");
  return gt7_operator(c, s.number("peak_nits") / nits_per_frame_buffer_unit);
}

Parameter peak_nits() {
  return structural(number("peak_nits", unset, {250, 10000}, {250, 4000}, "cd/m²",
                           "An HDR display's peak. Not set, the result is SDR, from 0 to 1."));
}

}  // namespace

Stage gt7() {
  return {.type = "gt7",
          .summary =
              "Gran Turismo 7's tone mapper on exposed Rec.709 light, where 1 is a paper white of 250 cd/m². "
              "It leaves mid-tones as exposed.",
          .source = "Polyphony Digital's gt7_tone_mapping.cpp 1.0 (SIGGRAPH 2025), wrapped as in Praxis",
          .parameters = {peak_nits()},
          .takes = {rec709},
          .role = Role::tone_mapper,
          .build =
              [](Context& s, const Value& c) {
                s.signal().nits_per_unit = paper_white_nits;
                // The operator turns a colour that lies outside even Rec.2020 into a false, bright one.
                const Value frame_buffer = max(rec2020_from_rec709() * (paper_white * c), 0);
                const Value d = rec709_from_rec2020() * (to_display(s, frame_buffer) / paper_white);
                return is_hdr(s) ? d : saturate(d);  // An HDR display shows what lies outside Rec.709.
              },
          .peak_key = "peak_nits"};
}

Stage gt7_native() {
  return {
      .type = "gt7.native",
      .summary = "GT7 with no wrapper: Rec.2020, where 1 is 100 cd/m². In SDR, 1 comes out as paper white.",
      .source = "Polyphony Digital's gt7_tone_mapping.cpp 1.0 (SIGGRAPH 2025)",
      .parameters = {peak_nits()},
      .takes = {rec2020},
      .role = Role::tone_mapper,
      .build =
          [](Context& s, const Value& c) {
            s.signal().nits_per_unit = is_hdr(s) ? nits_per_frame_buffer_unit : paper_white_nits;
            return to_display(s, c) / (is_hdr(s) ? 1 : paper_white);
          },
      .peak_key = "peak_nits"};
}

}  // namespace tonemill::stages
