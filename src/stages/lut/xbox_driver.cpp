#include "colour/apply_lut.h"
#include "colour/primaries.h"
#include "colour/transfers.h"
#include "stages/stage.h"
#include "stages/tone/reinhard.h"

namespace tonemill::stages {

namespace {

Value capture_as_sdr(Context& s, const Value& c) {
  const Value nits = clamp(c * s.signal().nits_per_unit, 0, pq_peak_nits);
  s.signal() = {.referred = Referred::sdr_display};
  if (s.args.has("file"))
    return apply_lut(s.assets.lut(s.args.text("file"), "auto", 0), pq_from_nits(nits),
                     Interpolation::trilinear);
  s.is_approximate("Reinhard stands in for the driver's own tone mapper");
  return saturate(rec709_from_rec2020() * reinhard_curve(nits / s.number("paper_white_nits")));
}

}  // namespace

Stage xbox_driver() {
  return {
      .type = "xbox.driver",
      .summary =
          "What the Xbox driver does to an HDR10 frame for a capture: it reads the game's SetHDRToneMapper "
          "table, and gives linear Rec.709.",
      .fidelity = Fidelity::derived,
      .source = "Microsoft's page on IDXGISwapChain1::SetHDRToneMapper",
      .parameters = {file("file",
                          "The table. With none, Reinhard stands in for the driver's own tone mapper, which "
                          "is not published."),
                     number("paper_white_nits", 200, {10, 10000}, {80, 400}, "cd/m²", "For that stand-in.")},
      .takes = {.primaries = rec2020, .hdr10 = true},
      .role = Role::tone_mapper,
      .build = capture_as_sdr};
}

}  // namespace tonemill::stages
