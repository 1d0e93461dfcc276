#include "stages/grade/lift_gamma_gain.h"
#include "stages/corona/corona.h"
#include "stages/grade/sdr_grade.h"

namespace tonemill::stages {

Stage corona_lift_gamma_gain() {
  return corona_operator(
      "lift_gamma_gain", Role::grade, Fidelity::derived,
      "Corona's Lift / Gamma / Gain, on values in its gamma of 2.2.",
      {numbers("lift", {1, 1, 1}, {-10, 10}, {0.5, 1.5}, "Moves black."),
       numbers("gamma", {1, 1, 1}, {0.01, 100}, {0.5, 2}, "Moves mid-tones."),
       numbers("gain", {1, 1, 1}, {0, 100}, {0, 2}, "Moves white.")},
      [](Context& s, const Value& c) {
        const auto grade = [&](const Value& codes) {
          return lifted_and_gained(codes, s.colour("lift") - 1, s.colour("gamma"), s.colour("gain"));
        };
        return within_sdr(s, c, [&](const Value& sdr) { return in_corona_gamma(s, sdr, grade); });
      });
}

}  // namespace tonemill::stages
