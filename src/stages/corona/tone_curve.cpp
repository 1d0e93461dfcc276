#include "stages/corona/corona.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

struct Zone {
  const char* key;
  double start, width;
};

constexpr std::array<Zone, 4> tone_zones{
    {{"highlights", 0.6, 0.4}, {"lights", 0.4, 0.5}, {"darks", 0.1, 0.5}, {"shadows", 0, 0.4}}};

/// sin²(π t) from 0 to 1, within 1e-6, and 0 outside.
Value bump(const Value& t) {
  return square(
      polynomial(square(saturate(t) - 0.5), std::array{0.2208074, -1.3324059, 4.0584909, -4.9347969, 1.0}));
}

Value shift_zones(Context& s, const Value& c) {
  Value u = pow(c, 1 / corona_gamma);
  Value change = 0;
  for (const auto& [key, start, width] : tone_zones) {
    const Value amount = s.number(key);
    change = change + abs(amount);
    if (s.may_hold(abs(amount) > 0))
      u = u + amount * (0.8 * width / std::numbers::pi) * bump((u - start) / width);
  }
  if (s.holds(change > 0)) s.is_approximate();
  return s.choose(change > 0, select(c > 0, select(c < 1, pow(u, corona_gamma), c), c), c);
}

}  // namespace

Stage corona_tone_curve() {
  Parameters parameters;
  for (const Zone& zone : tone_zones)
    parameters.push_back(number(zone.key, 0, {-1, 1}, {-1, 1}, "", "Darkens or brightens that zone."));
  Stage stage = corona_operator("tone_curve", Role::grade, Fidelity::approximate,
                                "Corona's Tone Curve. Its shapes are not published: all zeros is exact, and "
                                "otherwise smooth bumps stand in.",
                                parameters, shift_zones);
  stage.says_when_approximate = true;
  return stage;
}

}  // namespace tonemill::stages
