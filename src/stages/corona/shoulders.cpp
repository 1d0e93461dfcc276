#include "stages/corona/corona.h"
#include "stages/stage.h"
#include "stages/tone/aces_fit.h"

namespace tonemill::stages {

namespace {

/// Corona's Saturation can give negative values, and these formulas have poles among them.
Value where_positive(const Value& x, const Value& mapped) { return select(x < 0, x, mapped); }

Value blend_filmic(Context& s, const Value& c) {
  const Value x = positive_light(c);
  const Value t = (1.0003055334 * x + 0.0021391737) * x / ((0.4303440154 + x) * x + 0.0360290632);
  const Value w = mix(s.number("rich_shadows"), s.number("highlight_compression"), min(x, 1));
  return where_positive(c, t * w + x * (1 - w));
}

Value compress_highlights(Context& s, const Value& c) {
  const Value x = positive_light(c);
  return where_positive(c, x * (1 + x / square(s.number("highlight_compression"))) / (1 + x));
}

Value blend_aces(Context& s, const Value& c) {
  s.rests_on(std::string("negative input is clamped, as in ") + render_batch, Fidelity::exact);
  return cross_fade(c, hill_aces_fit(max(c, 0)), s.number("opacity"));
}

}  // namespace

Stage corona_filmic() {
  return corona_operator(
      "filmic", Role::tone_mapper, Fidelity::exact, "Corona's Filmic: a blend toward one fixed curve.",
      {number("highlight_compression", 0, {0, 1}, {0, 1}, "", "The curve's share at 1 and above."),
       number("rich_shadows", 0, {0, 1}, {0, 1}, "", "Its share at black.")},
      blend_filmic);
}

Stage corona_reinhard() {
  return corona_operator("reinhard", Role::tone_mapper, Fidelity::exact,
                         "Corona's Reinhard Highlight Compression.",
                         {number("highlight_compression", 1, {0.01, 1e6}, {1, 20}, "",
                                 "The value that comes out as 1, so 1 changes nothing.")},
                         compress_highlights);
}

Stage corona_aces_ot() {
  return corona_operator("aces_ot", Role::tone_mapper, Fidelity::exact,
                         "Corona's ACES OT: Hill's fit, clipped, with no gain. That negative input is "
                         "clamped first is from RenderBatch.",
                         {number("opacity", 1, {0, 1}, {0, 1}, "", "0 changes nothing.")}, blend_aces);
}

}  // namespace tonemill::stages
