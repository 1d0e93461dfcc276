#include "stages/stage.h"

namespace tonemill::stages {

namespace {

/// On Rec.2020. The outset is not the inset's inverse, on purpose.
template <std::size_t N>
Value agx_core(const Value& c, const std::array<double, N>& sigmoid) {
  const Matrix inset{{0.856627153315983, 0.0951212405381588, 0.0482516061458583},
                     {0.137318972929847, 0.761241990602591, 0.101439036467562},
                     {0.11189821299995, 0.0767994186031903, 0.811302368396859}};
  const Matrix outset{{1.1271005818144368, -0.11060664309660323, -0.016493938717834573},
                      {-0.1413297634984383, 1.157823702216272, -0.016493938717834257},
                      {-0.14132976349843826, -0.11060664309660294, 1.2519364065950405}};
  constexpr double min_ev = -12.47393;  // 10 stops below 0.18 ...
  constexpr double max_ev = 4.026069;   // ... to 6.5 above.
  const Value t = saturate((log2(inset * c) - min_ev) / (max_ev - min_ev));
  return pow(outset * polynomial(t, sigmoid), 2.2);
}

}  // namespace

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
