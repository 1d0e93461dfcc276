#include <algorithm>

#include "colour/encoding.h"
#include "colour/hue.h"
#include "colour/primaries.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

/// A colour as a picker describes it: by the HSV of its codes, which no exposure changes.
struct Swatch {
  Value light;  ///< Linear Rec.709.
  Value hue_turns;
  Value saturation;

  static Swatch of(const Value& c, const Signal& signal) {
    const Value light = convert_primaries(decode(c, signal), signal.primaries, rec709);
    const Value codes = pow(light, 1 / 2.2);
    return {light, hsv_hue(codes), 1 - smallest(codes) / max(largest(codes), 1e-20)};
  }
};

/// Turns a colour's hue and scales its chroma, at the same lightness.
Value recoloured(const Value& light, const Value& chroma_scale, const std::optional<Value>& turns) {
  const Value lab = oklab_from_rec709(light);
  if (!turns) return rec709_from_oklab(lab * rgb(1, chroma_scale, chroma_scale));
  const Value c = chroma_scale * cos_of_turns(*turns);
  const Value s = chroma_scale * sin_of_turns(*turns);
  return rec709_from_oklab(rgb(lab[0], c * lab[1] - s * lab[2], s * lab[1] + c * lab[2]));
}

Value in_signal(const Value& light, const Signal& signal) {
  return encode(convert_primaries(light, rec709, signal.primaries), signal);
}

Value apply_vibrance(Context& s, const Value& c) {
  const Swatch swatch = Swatch::of(c, s.signal());
  const Value amount = s.number("amount");
  constexpr double skin_turns = 25.0 / 360;
  const Value is_skin = smoothstep(0.08, 0.02, abs(hue_difference(swatch.hue_turns, skin_turns)));
  const Value boost = max(amount, 0) * (1 - swatch.saturation) * (1 - 0.6 * is_skin);
  const Value cut = min(amount, 0) * (1 - 0.5 * swatch.saturation);
  return in_signal(recoloured(swatch.light, 1 + boost + cut, {}), s.signal());
}

struct HueRange {
  std::string name;
  double degrees;
};

const std::array<HueRange, 8> hue_wheel{{{"red", 0},
                                         {"orange", 30},
                                         {"yellow", 60},
                                         {"green", 120},
                                         {"aqua", 180},
                                         {"blue", 225},
                                         {"purple", 270},
                                         {"magenta", 315}}};

/// The ranges' settings at a hue, each fading into the next. None if they are all at zero.
std::optional<Value> setting_at(const Context& s, const std::string& what, const Value& degrees) {
  const auto setting = [&](std::size_t i) {
    return s.number(hue_wheel[i % hue_wheel.size()].name + "_" + what);
  };
  std::optional<Value> total;
  for (std::size_t i = 0; i < hue_wheel.size(); ++i) {
    if (!s.may_hold(abs(setting(i)) + abs(setting(i + 1)) > 0)) continue;
    const double next_degrees = i + 1 < hue_wheel.size() ? hue_wheel[i + 1].degrees : 360;
    total = total.value_or(setting(0)) +
            (setting(i + 1) - setting(i)) * smoothstep(hue_wheel[i].degrees, next_degrees, degrees);
  }
  return total;
}

Value apply_hue_ranges(Context& s, const Value& c) {
  const Swatch swatch = Swatch::of(c, s.signal());
  const Value degrees = 360 * swatch.hue_turns;
  const std::optional<Value> turn = setting_at(s, "hue", degrees);
  const std::optional<Value> saturation = setting_at(s, "saturation", degrees);
  const std::optional<Value> stops = setting_at(s, "brightness", degrees);
  if (!turn && !saturation && !stops) return c;
  Value light = swatch.light;
  if (turn || saturation)
    light = recoloured(light, 1 + saturation.value_or(0), turn ? std::optional(*turn / 360) : std::nullopt);
  // A near grey has a hue only by chance.
  if (stops) light = light * exp2(*stops * smoothstep(0, 0.4, swatch.saturation));
  return in_signal(light, s.signal());
}

}  // namespace

Stage vibrance() {
  return {.type = "vibrance",
          .summary = "Strengthens pale colours more than vivid ones, and spares skin and wood. Hues stay.",
          .source = "Chroma in Ottosson's Oklab, weighted by Tonemill's own rule",
          .parameters = {number("amount", 0.3, {-1, 2}, {-1, 1}, "", "0 changes nothing.")},
          .takes = any_signal,
          .role = Role::grade,
          .build = apply_vibrance};
}

Stage hue_ranges() {
  Parameters parameters;
  for (const HueRange& range : hue_wheel) {
    const auto key = [&](const char* what) { return range.name + "_" + what; };
    parameters.push_back(
        number(key("hue").c_str(), 0, {-180, 180}, {-40, 40}, "degrees", "Above 0, toward the next range."));
    parameters.push_back(number(key("saturation").c_str(), 0, {-1, 2}, {-1, 1}, "", "-1 is grey."));
    parameters.push_back(
        number(key("brightness").c_str(), 0, {-4, 4}, {-1.5, 1.5}, "stops", "Greys stay as they are."));
  }
  return {
      .type = "hue_ranges",
      .summary =
          "Changes the hue, saturation and brightness of eight ranges of colour, each fading into the next.",
      .source = "Ranges by HSV's hue, and changes in Ottosson's Oklab",
      .parameters = parameters,
      .takes = any_signal,
      .role = Role::grade,
      .build = apply_hue_ranges};
}

}  // namespace tonemill::stages
