#include "look/gain_map.h"

#include <cmath>

#include "graph/functions.h"

namespace tonemill {
namespace {

Value rgb_of(const GainMap::Three& three) { return rgb(three[0], three[1], three[2]); }

Value linear_from_rec709(const Value& code) {
  return select(code < 0.081, code / 4.5, pow((code + 0.099) / 1.099, 1 / 0.45));
}

}  // namespace

double headroom_stops(double peak_nits) { return std::log2(peak_nits / reference_white_nits); }

double gain_map_weight(const GainMap& map, const Look& look, const Target& target) {
  if (look.input.text("gain_map") == "full") return 1;
  const std::optional<double> peak_nits = target.peak_nits ? target.peak_nits : look.display_peak_nits();
  if (!peak_nits) return target.form == Target::Form::values ? 1 : 0;
  const double span_stops = std::max(map.hdr_headroom_stops - map.sdr_headroom_stops, 1e-6);
  return std::clamp((headroom_stops(*peak_nits) - map.sdr_headroom_stops) / span_stops, 0.0, 1.0);
}

void apply_gain_map(WorkingPicture& picture, const GainMap& map, const Value& samples, double weight) {
  picture.convert_to(picture.signal.linear());
  picture.set_premultiplied(false);
  if (map.is_apples) {
    picture.colour =
        picture.colour * (1 + (std::exp2(weight * map.hdr_headroom_stops) - 1) * linear_from_rec709(samples));
  } else {
    const Value share = map.gamma == GainMap().gamma ? samples : pow(samples, 1 / rgb_of(map.gamma));
    const Value stops = mix(rgb_of(map.lowest_stops), rgb_of(map.highest_stops), share);
    picture.colour =
        finite((picture.colour + rgb_of(map.sdr_offset)) * exp2(weight * stops) - rgb_of(map.hdr_offset));
  }
  picture.signal.referred = Referred::hdr_display;
  picture.signal.nits_per_unit = reference_white_nits;
  picture.signal.peak_nits = map.peak_nits();
  picture.signal.is_calibrated = true;
}

Value gain_stops(WorkingPicture sdr, WorkingPicture hdr) {
  sdr.colour = saturate(sdr.colour);
  sdr.convert_to(sdr.signal.linear());
  hdr.convert_to({.primaries = sdr.signal.primaries});
  const double offset = GainMap().sdr_offset[0];
  // The offset leaves a little room for colours outside the SDR picture's gamut.
  return log2(max(hdr.colour + offset, offset / 4) / (sdr.colour + offset));
}

}  // namespace tonemill
