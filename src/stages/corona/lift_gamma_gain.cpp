#include "stages/corona/corona.h"
#include "stages/stage.h"

namespace tonemill::stages {

Stage corona_lift_gamma_gain() {
  return corona_operator(
      "lift_gamma_gain", Role::grade, Fidelity::derived,
      "Corona's Lift / Gamma / Gain, on values in its gamma of 2.2.",
      {numbers("lift", {1, 1, 1}, {-10, 10}, {0.5, 1.5}, "Moves black."),
       numbers("gamma", {1, 1, 1}, {0.01, 100}, {0.5, 2}, "Moves mid-tones."),
       numbers("gain", {1, 1, 1}, {0, 100}, {0, 2}, "Moves white.")},
      [](Context& s, const Value& c) {
        return in_corona_gamma(s, c, [&](const Value& x) {
          return min(pow(((x - 1) * (2 - s.colour("lift")) + 1) * s.colour("gain"), 1 / s.colour("gamma")),
                     max_light);
        });
      });
}

}  // namespace tonemill::stages
