#include "stages/stage.h"
#include "stages/tone/aces2/hue_tables.h"

namespace tonemill {

namespace aces2 {
namespace {

/// Daniele Siragusano's: Michaelis and Menten's curve to a power, and a toe for flare.
Value tone_scale(const Display& display, const Value& Y) {
  constexpr double g = 1.15;
  constexpr double t = 0.04;
  const auto before_toe = [](double shown) { return (shown + sqrt(shown * (shown + 4 * t))) / 2; };
  const double m1 = before_toe(display.peak);
  const double grey = pow(before_toe(display.grey) / m1, 1 / g) * display.roof / (display.roof + m1);
  const double s = mid_grey * (1 - grey) / grey;
  const Value f = m1 * pow(Y / (Y + s) * ((display.roof + s) / display.roof), g);
  return f * f / (f + t);
}

Value toe(const Value& x, const Value& limit, const Value& strength, const Value& width) {
  const Value k2 = max(width, 0.001);
  const Value k1 = sqrt(square(strength) + square(k2));
  const Value scaled = x * (limit + k1) / (limit + k2);
  return select(x > limit, x, (scaled - k1 + sqrt(square(scaled - k1) + 4 * k2 * scaled)) / 2);
}

/// About the colourfulness of ACEScg's cusp, as a Fourier series in the hue.
Value chroma_norm(const Display& display, const Value& c, const Value& s) {
  const Value series = 11.34072 * c + 16.46899 * (2 * c * c - 1) + 7.88380 * c * (4 * c * c - 3) +
                       14.66441 * s - 6.37224 * 2 * c * s + 9.19364 * s * (3 - 4 * s * s) + 77.12896;
  return series * (pow(3.379 * display.peak, 0.30596) - 0.45135);
}

/// Expands shadows' and mid-tones' colourfulness, and compresses highlights'. Both are shares of the norm.
Value compress_chroma(const Display& display, const Value& J, const Value& M, const Value& limit) {
  const Value light = J / display.top_lightness;
  const Value dark = max(1 - light, 0);
  const double expansion = max(0.2, 1.3 * (1 - 0.69 * display.decades));
  const Value expanded =
      limit - toe(limit - M, limit - 0.001, dark * expansion, sqrt(square(light) + 0.005 / display.peak));
  return toe(expanded, limit, light * (2.4 * (1 + 3.3 * display.decades)), dark);
}

/// Past a threshold, Reinhard's curve takes the reach to the gamut's edge.
Value compress_into_gamut(const Value& M, const Value& gamut, const Value& reach) {
  const Value threshold = gamut * max(gamut / reach, 0.75);
  const Value over = max(M - threshold, 0);
  const Value curvature = max(1 / max(gamut - threshold, 1e-12) - 1 / max(reach - threshold, 1e-12), 0);
  return min(M, threshold) + over / (1 + over * curvature);
}

Value output_transform(const Display& display, const Value& ap1) {
  const Value held = clamp(ap1, 0, 8 * display.roof);
  const auto [scene_achromatic, a, b] = Appearance(acescg).of(Three<Value>{held[0], held[1], held[2]});
  const Value scene_colourfulness = max(sqrt(a * a + b * b), 1e-15);
  const Value cos_hue = a / scene_colourfulness;
  const Value sin_hue = b / scene_colourfulness;
  const AtHue hue = at_hue(display, a, b);

  const Value A = achromatic_from_grey(tone_scale(display, grey_from_achromatic(max(scene_achromatic, 0))));
  const Value J = lightness_from_achromatic(A);
  const Value norm = chroma_norm(display, cos_hue, sin_hue);
  const Value M =
      norm * compress_chroma(display, J, scene_colourfulness * A / max(scene_achromatic, 1e-15) / norm,
                             A / achromatic_from_grey(display.peak) * hue.reach / norm);

  const CompressionLine<Value> line(display, hue.cusp, J, M);
  const Value gamut = select(J < display.top_lightness, line.gamut_limit(hue.upper_power), 0);
  const Value shown = select(gamut > 1e-12, compress_into_gamut(M, gamut, line.reach_limit(hue.reach)), 0);
  const auto [red, green, blue] = display.model.light(select(gamut > 1e-12, line.lightness_at(shown), J),
                                                      shown * cos_hue, shown * sin_hue);
  return clamp(rgb(red, green, blue), 0, display.peak);
}

}  // namespace
}  // namespace aces2

namespace stages {

Stage aces2() {
  return {
      .type = "aces2",
      .summary =
          "The ACES 2.0 output transform. It keeps hues as lights whiten, and shows mid grey at a tenth of "
          "white. 1 comes out as 100 cd/m².",
      .source = "The Academy's ACES 2.0, as OpenColorIO 2.5 has it",
      .parameters =
          {structural(number("peak_nits", unset, {100, 10000}, {100, 4000}, "cd/m²",
                             "An HDR display's peak. Not set, the result is SDR, from 0 to 1.")),
           choice("gamut", nullptr, {rec709.name(), p3_d65.name(), rec2020.name()},
                  "What colours are limited to, and come out in. By default rec709, or rec2020 for HDR.")},
      .role = Role::tone_mapper,
      .build =
          [](Context& s, const Value& c) {
            Signal& signal = s.signal();
            const Value ap1 = convert_primaries(c, signal.primaries, acescg);
            const bool is_hdr = s.args.has("peak_nits");
            signal.primaries = Primaries::named(s.args.text_or("gamut", (is_hdr ? rec2020 : rec709).name()));
            signal.nits_per_unit = 100;
            if (is_hdr) {
              signal.referred = Referred::hdr_display;
              signal.peak_nits = s.args.number("peak_nits");
            }
            return tonemill::aces2::output_transform({is_hdr ? signal.peak_nits : 100, signal.primaries},
                                                     ap1);
          },
      .peak_key = "peak_nits"};
}

}  // namespace stages

}  // namespace tonemill
