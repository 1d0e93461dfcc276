#include <algorithm>

#include "stages/stage.h"

namespace tonemill::stages {

namespace {

/// The light that an SDR curve had no room for, in whites: none up to a stop and a half over mid grey, and in
/// the end all of it.
Value lost_light(const Value& unmapped) {
  const Value over = clamp(unmapped - 0.5, 0, 1e9);
  return over * over / (over + 1);
}

Value spend_headroom(Context& s, const Value& /*c*/) {
  WorkingPicture& picture = s.picture;
  if (picture.is_hdr()) {
    s.note({"left out, as the picture is HDR already"});
    return picture.colour;
  }
  const Transfer transfer = s.signal().is_absolute() ? s.signal().transfer : Transfer::linear;
  picture.convert_to(s.signal().linear());
  Raster unmapped = picture.unmapped.value_or(s.raster(largest(picture.colour)));
  if (unmapped.extent() != s.extent()) unmapped = s.plan.filter(unmapped, s.extent(), Tent());

  const double peak_nits = s.args.number("peak_nits");
  const double white_nits = std::min(s.args.number("white_nits"), peak_nits);
  const double headroom = std::max(peak_nits / white_nits - 1, 1e-9);
  const Value sdr = saturate(picture.colour);
  // Operators differ in how they expose, so the SDR picture must agree that this is a highlight.
  const Value lost = lost_light(unmapped.pixel) * smoothstep(0.3, 0.7, largest(sdr));
  picture.colour = sdr * (1 + headroom * (1 - exp(-lost / headroom)));

  s.signal().referred = Referred::hdr_display;
  s.signal().nits_per_unit = white_nits;
  s.signal().peak_nits = peak_nits;
  picture.sdr_white_nits = white_nits;
  Signal result = s.signal();
  result.transfer = transfer;
  picture.convert_to(result);
  s.note(
      {"the look has no HDR form of its own, so its highlights are extended by Tonemill's general method"});
  return picture.colour;
}

}  // namespace

Stage hdr_highlights() {
  return {.type = "hdr_highlights",
          .summary =
              "Takes a look that is made for SDR to an HDR display. Shadows, mid-tones and every colour's "
              "chromaticity stay, and highlights get back the light that the tone mapper took. The option "
              "`peak_nits` adds it where it is needed.",
          .source = "Tonemill's own method, and no part of any operator that it extends",
          .parameters = {structural(number("peak_nits", 1000, {100, 10000}, {400, 4000}, "cd/m²",
                                           "The display's peak.")),
                         structural(number("white_nits", reference_white_nits, {10, 10000}, {80, 400},
                                           "cd/m²", "Where the SDR picture's white lies."))},
          .takes = any_signal,
          .role = Role::grade,
          .build = spend_headroom,
          .peak_key = "peak_nits"};
}

}  // namespace tonemill::stages
