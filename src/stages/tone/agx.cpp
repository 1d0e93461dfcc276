#include "colour/hue.h"
#include "colour/primaries.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

// On Rec.2020. The outset is not the inset's inverse, on purpose.
Matrix agx_inset() {
  return {{0.856627153315983, 0.0951212405381588, 0.0482516061458583},
          {0.137318972929847, 0.761241990602591, 0.101439036467562},
          {0.11189821299995, 0.0767994186031903, 0.811302368396859}};
}

Matrix agx_outset() {
  return {{1.1271005818144368, -0.11060664309660323, -0.016493938717834573},
          {-0.1413297634984383, 1.157823702216272, -0.016493938717834257},
          {-0.14132976349843826, -0.11060664309660294, 1.2519364065950405}};
}

constexpr double min_ev = -12.47393;  // 10 stops below 0.18 ...
constexpr double max_ev = 4.026069;   // ... to 6.5 above.

Value agx_log(const Value& c) { return (log2(c) - min_ev) / (max_ev - min_ev); }

template <std::size_t N>
Value agx_core(const Value& c, const std::array<double, N>& sigmoid) {
  return pow(agx_outset() * polynomial(saturate(agx_log(agx_inset() * c)), sigmoid), 2.2);
}

/// Jed Smith's sigmoid, from (0, 0) through mid grey to (1, 1), in a gamma of 2.4.
Value blender_sigmoid(const Value& t) {
  constexpr double slope = 2.4;
  constexpr double power = 1.5;
  const Value x0 = agx_log(mid_grey);
  const Value y0 = pow(mid_grey, 1 / bt1886_gamma);
  const auto scale_to = [](const Value& run, const Value& rise) {
    return pow(pow(rise, -power) - pow(slope * run, -power), -1 / power);
  };
  const Value u = slope * (t - x0);
  const Value scale = select(u < 0, scale_to(x0, y0), scale_to(1 - x0, 1 - y0));
  return y0 + u / pow(1 + pow(abs(u) / scale, power), 1 / power);
}

/// Adds white until no channel is negative, and then darkens to about the luminance that it had. `blend` is
/// how far true luminance counts, against a measure that stays positive outside the gamut.
template <class Blend>
Value lower_guard_rail(const Value& c, const Value& weights, const Blend& blend) {
  const auto measure = [&](const Value& x) {
    const Value Y = dot(weights, x);
    return mix(2 * Y - smallest(x), Y, blend(Y));
  };
  const Value whitened = c - min(smallest(c), 0);
  return whitened * saturate(measure(c) / max(measure(whitened), 1e-20));
}

Value blender_view(Context& s, const Value& c) {
  constexpr Primaries e_gamut{{0.8, 0.3177}, {0.18, 0.9}, {0.065, -0.0805}, d65};
  const Value in_table =
      clamp(convert_primaries(c, s.signal().primaries, e_gamut), exp2(min_ev), exp2(min_ev + 25));
  const Value weights = rgb(0.2589235355689848, 0.6104985346066525, 0.13057792982436284);  // By CIE 2015.
  const Value inset = agx_inset() * lower_guard_rail(convert_primaries(in_table, e_gamut, rec2020), weights,
                                                     [](const Value&) { return 0; });
  const Value formed = pow(blender_sigmoid(agx_log(inset)), bt1886_gamma);
  constexpr double hue_shift_kept = 0.4;
  const Value hue = hsv_hue(inset);
  const Value wide =
      agx_outset() * with_hsv_hue(formed, hue + hue_shift_kept * hue_difference(hsv_hue(formed), hue));

  s.signal().primaries = rec709;
  const auto weight_of = [&](const Value& primary) {
    return dot(weights, convert_primaries(primary, rec709, rec2020));
  };
  return saturate(
      lower_guard_rail(convert_primaries(wide, rec2020, rec709),
                       rgb(weight_of(rgb(1, 0, 0)), weight_of(rgb(0, 1, 0)), weight_of(rgb(0, 0, 1))),
                       [](const Value& Y) { return min(pow(Y, 0.08), 1); }));
}

}  // namespace

Stage agx_blender() {
  return {
      .type = "agx.blender",
      .summary =
          "Blender's AgX view for an sRGB display, with no look. Blender reads it from a 57³ table; this is "
          "the formula that the table is made by.",
      .fidelity = Fidelity::derived,
      .source = "Eary Chow's AgX_LUT_Gen, after Troy Sobotka's AgX",
      .role = Role::tone_mapper,
      .build = blender_view};
}

Stage agx_threejs() {
  return {
      .type = "agx.threejs",
      .summary =
          "AgX as three.js has it: a sigmoid of degree 6, no look, clipped. It only resembles Blender's.",
      .source = "three.js, tonemapping_pars_fragment.glsl.js",
      .takes = {rec709},
      .role = Role::tone_mapper,
      .build = [](Context&, const Value& c) {
        const Matrix A{{0.6274, 0.3293, 0.0433}, {0.0691, 0.9195, 0.0113}, {0.0164, 0.0880, 0.8956}};
        const Matrix B{{1.6605, -0.5876, -0.0728}, {-0.1246, 1.1329, -0.0083}, {-0.0182, -0.1006, 1.1187}};
        return saturate(B *
                        agx_core(A * c, std::array{15.5, -40.14, 31.96, -6.868, 0.4298, 0.1191, -0.00232}));
      }};
}

Stage agx_filament() {
  return {.type = "agx.filament",
          .summary = "AgX as Filament has it: a sigmoid of degree 7, no look, in Rec.2020, unclipped.",
          .source = "Filament, ToneMapper.cpp",
          .takes = {rec2020},
          .role = Role::tone_mapper,
          .build = [](Context&, const Value& c) {
            return agx_core(max(c, 0),
                            std::array{-17.86, 78.01, -126.7, 92.06, -28.72, 4.361, -0.1718, 0.002857});
          }};
}

}  // namespace tonemill::stages
