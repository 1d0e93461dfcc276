#include "look/look_file.h"
#include "support.h"

namespace tonemill::test {
namespace {

// The figures are the published study's measurements of Corona, or computed in double from its formulas.

using CoronaOperators = InFolder;

void expect_greys(const std::string& stage, const std::map<double, double>& expected,
                  double tolerance = 2e-6) {
  on_every_backend([&](Backend backend) {
    for (const auto& [in, out] : expected)
      EXPECT_NEAR(eval(look_of({"corona." + stage}), {in, in, in}, backend)[1], out, tolerance)
          << stage << " at " << in;
  });
}

TEST_F(CoronaOperators, Gains) {
  expect_greys("simple_exposure stops=-3", {{2, 0.25}});
  expect_greys("photographic_exposure iso=50 f_stop=8 shutter_speed=200", {{1, 0.0222331}}, 1e-7);
  expect_greys("photographic_exposure", {{1, 0.0444661}}, 1e-7);
  EXPECT_THAT(eval({"corona.tint tint=0.5,1,0.25"}, {2, 2, 2}), is_near({1, 2, 0.5}, 0));
  EXPECT_THAT(eval({"corona.white_balance temperature=5000"}, {1, 1, 1}),
              is_near({0.7957630, 0.9477397, 1.2564972}, 1.5e-6));
  EXPECT_THAT(eval({"corona.white_balance_improved temperature=5000"}, {0, 1, 0}),
              is_near({-0.083210, 0.941988, 0.025376}, 1e-4));
}

TEST_F(CoronaOperators, Contrast) {
  expect_greys("contrast contrast=0.5", {{0.05, 0.081985}, {0.18, 0.190533}, {0.5, 0.405273}});
  expect_greys("contrast contrast=4", {{0.05, 0.031370}, {0.18, 0.170126}, {0.5, 0.583794}, {7, 7}, {-1, 0}});
  expect_greys("contrast", {{0.5, 0.5}}, 0);
}

TEST_F(CoronaOperators, GreenMagentaTint) {
  EXPECT_THAT(eval({"corona.green_magenta_tint tint=0.5"}, {2, 2, -2}),
              is_near({std::exp2(1.20711), std::exp2(0.85355), -std::exp2(1.20711)}, 1e-5));
  expect_greys("green_magenta_tint tint=0.0001", {{4, 4}}, 0);
}

TEST_F(CoronaOperators, Saturation) {
  EXPECT_THAT(eval({"corona.saturation saturation=0.5"}, {1, 0.5, 0.25}), is_near({1, 1 / 6.0, -0.25}, 1e-9));
  EXPECT_THAT(eval({"corona.saturation saturation=-1"}, {1, 0, 0}), is_near({1, 1, 1}, 0));
  EXPECT_EQ(eval({"corona.saturation saturation=2"}, {1, 0.5, 0.25}),
            eval({"corona.saturation saturation=1"}, {1, 0.5, 0.25}));
  EXPECT_THAT(eval({"corona.saturation"}, {-1, 0.5, 2}), is_near({0, 0.5, 2}, 1e-12));
  expect_greys("saturation saturation=1", {{0, 0}, {3, 3}}, 0);
}

TEST_F(CoronaOperators, TheGammaPairAndLiftGammaGain) {
  expect_greys("lift_gamma_gain",
               {{1, 0.999835432}, {0.9998354, 0.999710083}, {0.18, 0.180025041}, {0.5, 0.499934018}, {0, 0}},
               1e-6);
  expect_greys("lift_gamma_gain lift=1.25 gain=2 gamma=0.5", {{0, std::pow(0.25, 2.2)}});
  EXPECT_NEAR(eval_grey({"corona.linear_to_srgb", "corona.lift_gamma_gain", "corona.srgb_to_linear"}, 1),
              0.999835432, 3e-7)
      << "one pair, not two";
}

TEST_F(CoronaOperators, Shoulders) {
  expect_greys("filmic highlight_compression=1 rich_shadows=1", {{0.18, 0.224791}, {1, 0.683622}});
  expect_greys("filmic highlight_compression=1", {{0.18, 0.18 + 0.18 * 0.044791}});
  expect_greys("reinhard highlight_compression=2", {{1, 0.625}, {2, 1}});
  expect_greys("reinhard highlight_compression=0.5", {{1, 2.5}});
  expect_greys("aces_ot", {{0.18, 0.105591}, {0.5, 0.374308}, {1, 0.619115}, {0, 0}, {-0.3, 0}});
  expect_greys("aces_ot opacity=0.5", {{1000, 500.5}});
}

TEST_F(CoronaOperators, AdvancedFilmic) {
  const std::string curve = "advanced_filmic toe_strength=0.5 ";
  expect_greys(curve + "shoulder_strength=2",
               {{0.05, 0.011487}, {0.18, 0.125591}, {1, 0.815854}, {2, 0.99}, {100, 1}});
  expect_greys(curve + "shoulder_strength=2 shoulder_angle=1",
               {{0.05, 0.006078}, {0.18, 0.066451}, {1, 0.473449}, {2, 0.771401}});
  expect_greys(curve + "shoulder_strength=24", {{1, 1 - 0.4728 * std::exp(-(1 - 0.581615) / 0.4728)}}, 1e-4);
  expect_greys(curve + "shoulder_strength=25", {{0.3, 0.3 - 0.054409}, {5, 0.5544 - 0.027205}});
  expect_greys("advanced_filmic shoulder_strength=38 shoulder_angle=1", {{0.2, 0.01}, {5, 0.95}});
}

TEST_F(CoronaOperators, Vignette) {
  for (const auto& [extent, intensity, factor] : {std::tuple{Extent{900, 900}, 0.5, 0.5743},
                                                  {{900, 900}, 1, 0.1855},
                                                  {{1280, 720}, 0.5, 0.9632},
                                                  {{1280, 720}, 1, 0.4760}}) {
    const Image image = render_values(look_of({fmt::format("corona.vignette intensity={}", intensity)}),
                                      flat_image(extent, {1, 1, 1}));
    EXPECT_NEAR(image.get(0, 0, 0), factor, 4e-3)
        << "the figures are for the very corner, half a pixel further out";
    EXPECT_NEAR(image.get(extent.width / 2, extent.height / 2, 0), 1, 1e-5);
  }
}

TEST_F(CoronaOperators, CurvesAndToneCurve) {
  const auto curve = [](const std::string& keys, double x) {
    return eval({"gamma", "corona.curves " + keys}, {std::pow(x, 2.2), 0, 0})[0];
  };
  EXPECT_NEAR(curve("master=0,0, 0.5,0.75, 1,1", 0.25), 0.375 + (1.75 - 1) / 16, 1e-6);
  EXPECT_NEAR(curve("master=0.2,0.1, 0.6,0.9", 0.1), 0.1, 1e-6);
  EXPECT_NEAR(curve("master=0.2,0.1, 0.6,0.9 red=0,1, 2,0", 0.8), 0.45, 1e-6);
  expect_greys("curves", {{0.5, 0.5}}, 0);
  expect_greys("tone_curve", {{0.5, 0.5}, {-2, -2}}, 0);
  expect_greys("tone_curve shadows=1",
               {{std::pow(0.2, 2.2), std::pow(0.2 + 0.32 / std::numbers::pi, 2.2)}, {0.5, 0.5}, {3, 3}});
}

TEST_F(CoronaOperators, LutSpaces) {
  write_file("half.cube", "LUT_1D_SIZE 2\n0 0 0\n0.5 0.5 0.5\n");
  const double halved = std::pow(0.5, 2.2);
  expect_greys("lut file=half.cube", {{0.5, 0.499934018 * halved}, {4, 4 * 0.999835432 * halved}});
  expect_greys("lut file=half.cube space=linear opacity=0.5", {{0.5, 0.375}});
  expect_greys("lut file=half.cube space=log",
               {{0, 0.092886 * halved}, {0.18, 0.457425 * halved}, {13.497, halved}}, 5e-5);
}

TEST_F(CoronaOperators, TheDefaultStackEndsLinearAndUnclamped) {
  Look look = built_in_look("corona");
  EXPECT_NEAR(eval(look, {0.5, 0.5, 0.5})[1], 0.374308, 1e-6);
  EXPECT_NEAR(255 * mean_of(render_codes(look, flat_image({64, 64}, {0.5, 0.5, 0.5})), 1),
              255 * std::pow(0.374308, 1 / 2.2), 0.05);
  look.set_from_text("corona.aces_ot.enabled=false");
  EXPECT_NEAR(eval(look, {40, 40, 40})[1], 40, 1e-9);
}

}  // namespace
}  // namespace tonemill::test
