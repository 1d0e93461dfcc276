#include "stages/grade/sdr_grade.h"

#include "colour/encoding.h"
#include "colour/primaries.h"
#include "colour/transfers.h"

namespace tonemill::stages {
namespace {

Value chroma_of(const Value& c) { return largest(c) - smallest(c); }

}  // namespace

Value roll_off_divisor(const Value& brightest, double peak) {
  constexpr double knee = 0.6;
  const Value x = max(brightest, knee);
  const Value u = (min(x, peak) - knee) / (1 - knee);
  const double u_peak = (peak - knee) / (1 - knee);
  return x / (knee + (1 - knee) * u * (1 + u / (u_peak * u_peak)) / (1 + u));
}

Value within_sdr(Context& s, const Value& c, const Grade& grade) {
  if (!s.picture.is_hdr()) return grade(c);
  const Signal hdr = s.signal();
  const double white_nits = s.picture.sdr_white_nits.value_or(hdr.nits_per_unit);
  const double peak_nits = s.picture.own_signal ? pq_peak_nits : hdr.peak_nits;
  const Value light =
      convert_primaries(decode(c, hdr), hdr.primaries, rec709) * (hdr.nits_per_unit / white_nits);
  const Value divisor = roll_off_divisor(largest(light), std::max(peak_nits / white_nits, 1.0));
  const Value rolled_off = light / divisor;
  const Value inside = saturate(rolled_off);

  s.signal() = {.transfer = hdr.is_absolute() ? Transfer::linear : hdr.transfer,
                .referred = Referred::sdr_display,
                .gamma = hdr.gamma};
  const Value result = grade(encode(inside, s.signal()));
  const Value graded = convert_primaries(decode(result, s.signal()), s.signal().primaries, rec709);
  s.signal() = hdr;

  // What lay outside Rec.709 fades as the grade takes colour away.
  const Value outside = (rolled_off - inside) * min(chroma_of(graded) / max(chroma_of(inside), 1e-12), 2);
  const Value restored = (graded + outside) * (divisor * (white_nits / hdr.nits_per_unit));
  return encode(convert_primaries(restored, rec709, hdr.primaries), hdr);
}

Value on_sdr_codes(Context& s, const Value& c, const Grade& grade) {
  return within_sdr(s, c, [&](const Value& sdr) {
    if (!s.signal().is_linear() && !s.signal().is_absolute()) return grade(sdr);
    const Value graded = grade(srgb_from_linear(decode(sdr, s.signal())));
    return encode(linear_from_srgb(clamp(graded, -1e9, 1e9)), s.signal());
  });
}

}  // namespace tonemill::stages
