#include "colour/transfers.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

/// The brightest display that is treated as SDR.
constexpr double max_sdr_nits = 400;

Value source_peak_nits(Context& s) {
  const bool measures = s.args.flag("measure_peak") && !s.args.is_given("source_peak_nits");
  const std::optional<Value> measured = measures ? s.measured_peak_nits() : std::nullopt;
  // A picture that the display can show whole passes unchanged.
  return measured ? max(*measured, s.number("target_peak_nits")) : s.number("source_peak_nits");
}

Value eetf(Context& s, const Value& c) {
  const Value S_b = s.number("source_black_nits");
  const Value S_w = source_peak_nits(s);
  const Value D_b = s.number("target_black_nits");
  const Value D_w = s.number("target_peak_nits");
  const auto Q = [](const Value& nits) { return select(nits > 0, pq_from_nits(nits), 0); };
  const auto nu = [&](const Value& nits) { return (Q(nits) - Q(S_b)) / (Q(S_w) - Q(S_b)); };

  const Value lo = nu(D_b);
  const Value hi = min(nu(D_w), 1);  // A brighter display needs no knee.
  const Value K = 1.5 * hi - 0.5;
  const Value E1 = nu(clamp(c * s.signal().nits_per_unit, S_b, S_w));
  const Value t = (E1 - K) / max(1 - K, 1e-9);
  const Value knee = mix(K, hi, t * t * (3 - 2 * t)) + t * square(1 - t) * (1 - K);
  const Value E2 = select(E1 > select(K < 1, K, 2), knee, E1);
  const Value E3 = E2 + lo * square(square(1 - E2));
  // libplacebo's gain, which keeps the black lift from raising the peak.
  const Value E4 = lo + (E3 - lo) / (1 + lo / hi * square(square(1 - hi)));

  const double peak_nits = s.args.number("target_peak_nits");
  s.signal().nits_per_unit = s.signal().peak_nits = peak_nits;
  s.picture.sdr_white_nits = reference_white_nits;
  if (peak_nits > max_sdr_nits) s.signal().referred = Referred::hdr_display;
  return clamp(nits_from_pq(mix(Q(S_b), Q(S_w), E4)), D_b, D_w) / D_w;
}

}  // namespace

Stage bt2390() {
  return {
      .type = "bt2390",
      .summary =
          "Fits a picture graded for one display to a dimmer one, on each channel. 1 comes out as the "
          "target's peak.",
      .source = "The EETF of ITU-R BT.2390, as libplacebo implements it, with the report's knee",
      .parameters =
          {number("source_peak_nits", 1000, {10, 10000}, {100, 10000}, "cd/m²", "Brighter input is clipped."),
           flag("measure_peak", false,
                "Unless `source_peak_nits` is given, take an HDR screenshot's own peak, as exposed."),
           number("source_black_nits", 0, {0, 1}, {0, 0.1}, "cd/m²", "The source's black."),
           structural(number("target_peak_nits", reference_white_nits, {10, 10000}, {80, 2000}, "cd/m²",
                             "Above 400, the result is HDR.")),
           number("target_black_nits", 0, {0, 1}, {0, 0.5}, "cd/m²", "The target's black.")},
      .role = Role::tone_mapper,
      .build = eetf,
      .peak_key = "target_peak_nits"};
}

}  // namespace tonemill::stages
