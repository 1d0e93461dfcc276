#include "colour/hue.h"
#include "exr_files.h"
#include "support.h"

namespace tonemill::test {
namespace {

Triple oklab_of(const Triple& c) { return evaluate(oklab_from_rec709(rgb(c[0], c[1], c[2]))); }
double chroma_of(const Triple& c) { return std::hypot(oklab_of(c)[1], oklab_of(c)[2]); }
double hue_degrees_of(const Triple& c) {
  return std::atan2(oklab_of(c)[2], oklab_of(c)[1]) * 180 / std::numbers::pi;
}

TEST(Oklab, GivesTheValuesOfCssColor4) {
  EXPECT_THAT(oklab_of({1, 0, 0}), is_near({0.62796, 0.22486, 0.12585}, 1e-4));
  EXPECT_THAT(oklab_of({0, 0, 1}), is_near({0.45201, -0.03246, -0.31153}, 1e-4));
}

TEST(Curves, PassThroughTheirPointsAndNeverOvershoot) {
  const auto code = [](const std::string& points, double x) {
    return eval_grey({"linear", "srgb", "curves master=" + points},
                     eval_grey({"formula rgb=from_srgb(x)"}, x));
  };
  EXPECT_NEAR(code("0,0,0.25,0.2,0.75,0.85,1,1", 0.75), 0.85, 1e-6);
  EXPECT_NEAR(code("0.5,0.6", 0.5), 0.6, 1e-6);
  EXPECT_NEAR(code("0.5,0.6", 1), 1, 1e-6);
  EXPECT_NEAR(code("0.2,0,0.8,1", 0.9), 1, 1e-6);
  double last = 0;
  for (int i = 0; i <= 40; ++i) {
    const double y = code("0,0,0.1,0.9,0.5,0.92,1,1", i / 40.0);
    EXPECT_TRUE(y >= last && y <= 1 + 1e-6) << i;
    last = y;
  }
}

TEST(LiftGammaGain, MoveBlackGreyAndWhite) {
  EXPECT_THAT(eval({"lift_gamma_gain lift=0.1 gain=0.8", "srgb"}, {0, 1, 0.214041}),
              is_near({0.08, 0.8, 0.44}, 1e-6));
  EXPECT_NEAR(eval_grey({"lift_gamma_gain gamma=2", "srgb"}, 0.214041), std::sqrt(0.5), 1e-6);
}

TEST(Vibrance, FavoursPaleColoursAndKeepsHuesAndGreys) {
  const auto boost = [](const Triple& c) {
    const Triple result = eval({"vibrance amount=1"}, c);
    EXPECT_NEAR(hue_degrees_of(result), hue_degrees_of(c), 1e-4);
    return chroma_of(result) / chroma_of(c);
  };
  EXPECT_GT(boost({0.3, 0.35, 0.45}), 1.7);
  EXPECT_NEAR(boost({0, 0.1, 0.9}), 1, 1e-6);
  EXPECT_LT(boost({0.45, 0.35, 0.28}), 1.4);
  EXPECT_THAT(eval({"vibrance amount=1"}, {0.3, 0.3, 0.3}), is_near({0.3, 0.3, 0.3}, 1e-6));
}

TEST(HueRanges, ChangeOneRangeAndLeaveTheRest) {
  const Triple green{0.05, 0.4, 0.05};
  const std::string all = "hue_ranges green_hue=20 green_saturation=-0.5 green_brightness=1";
  EXPECT_NEAR(hue_degrees_of(eval({all}, green)), hue_degrees_of(green) + 20, 1e-3);
  EXPECT_NEAR(chroma_of(eval({"hue_ranges green_saturation=-1"}, green)), 0, 1e-6);
  EXPECT_THAT(eval({"hue_ranges green_brightness=1"}, green), is_near({0.1, 0.8, 0.1}, 1e-6));
  for (const Triple& other : {Triple{0.5, 0.1, 0.1}, Triple{0.1, 0.1, 0.5}, Triple{0.2, 0.2, 0.2}})
    EXPECT_THAT(eval({all}, other), is_near(other, 1e-6));
  for (const double blue : {0.0999, 0.1001})  // Either side of the wheel's join.
    EXPECT_NEAR(eval({"hue_ranges red_brightness=1"}, {0.5, 0.1, blue})[0], 1, 1e-4);
}

TEST(WhiteBalance, MakesAPickedColourGreyOfTheSameLuminance) {
  const double Y = 0.2126 * 0.8 + 0.7152 * 0.5 + 0.0722 * 0.2;
  EXPECT_THAT(eval({"white_balance neutral=8,5,2"}, {0.8, 0.5, 0.2}), is_near({Y, Y, Y}, 1e-4));
}

TEST(Vignette, TakesItsStopsFromTheCornersAndNoneFromTheMiddle) {
  const Image result = render_values(look_of({"vignette stops=2"}), flat_image({801, 401}, {1, 1, 1}));
  EXPECT_EQ(result.get(400, 200, 0), 1);
  EXPECT_NEAR(result.get(800, 0, 0), 0.25, 0.003);
  EXPECT_NEAR(result.get(0, 200, 0), result.get(400, 0, 0), 0.002);
}

TEST(Sharpen, DoublesTheFinestDetailAndLimitsAnEdge) {
  const Look look = look_of({"sharpen amount=1 threshold=0 radius=2"});
  const auto grey = [](double level) { return Triple{level, level, level}; };
  const Image fine =
      render_values(look, image_of({32, 8}, [&](int x, int) { return grey(x % 2 == 0 ? 10.1 : 9.9); }));
  EXPECT_NEAR(fine.get(16, 4, 0) - fine.get(17, 4, 0), 0.4, 0.002);
  const Image edge =
      render_values(look, image_of({32, 8}, [&](int x, int) { return grey(x < 16 ? 0.2 : 200); }));
  EXPECT_GT(edge.get(15, 4, 0), 0.2 / std::numbers::sqrt2);
  EXPECT_NEAR(edge.get(0, 4, 0), 0.2, 1e-6);
}

TEST(Glare, MovesLightIntoStreaksAndLeavesAnOrdinaryPictureAlone) {
  const Look look = look_of({"glare lines=2 rotation=0 size=0.2"});
  const Image lamp = image_of({300, 200}, [](int x, int y) {
    return x == 150 && y == 100 ? Triple{1e4, 5e3, 0} : Triple{};
  });
  const Image star = render_values(look, lamp);
  EXPECT_NEAR(mean_of(star, 0) / mean_of(lamp, 0), 1, 1e-4);
  EXPECT_GT(star.get(175, 100, 0), 100 * star.get(168, 118, 0));
  EXPECT_NEAR(star.get(150, 125, 0) / star.get(150, 125, 1), 2, 1e-4);
  const Image ordinary = random_image({60, 40}, -5, 2);
  EXPECT_LT(largest_difference(render_values(look, ordinary), ordinary), 1e-6);
}

TEST(ChromaticAberration, MovesRedOutAndBlueIn) {
  const Image ramp = image_of({201, 9}, [](int x, int) { return Triple{1.0 * x, 1.0 * x, 1.0 * x}; });
  const Image result = render_values(look_of({"chromatic_aberration amount=1"}), ramp);
  EXPECT_THAT(pixel(result, 180, 4), is_near({179.2, 180, 180.8}, 1e-4));
  EXPECT_THAT(pixel(result, 100, 4), is_near({100, 100, 100}, 1e-4));
}

TEST(Grain, HasItsSpreadAndKeepsTheMean) {
  const Image result =
      render_values(look_of({"grain amount=0.1 size=8"}), flat_image({640, 360}, {0.18, 0.18, 0.18}));
  double squares = 0;
  for (int i = 0; i < 640 * 360; ++i) squares += std::pow(result.get(i % 640, i / 640, 1) / 0.18 - 1, 2);
  EXPECT_NEAR(std::sqrt(squares / (640 * 360)), 0.1, 0.005);
  EXPECT_NEAR(mean_of(result, 1), 0.18, 0.001);
}

using ControlsOnFiles = InFolder;

TEST_F(ControlsOnFiles, GrainIsNewInEachFrameAndTheSameInAnyShard) {
  for (const char* name : {"f.0001.exr", "f.0002.exr"}) write_flat_exr(name, {0.2, 0.2, 0.2}, 64, 64);
  const std::string render = "tonemill render 'f.####.exr' --stage 'grain size=20' ";
  ASSERT_EQ(shell(render + "-o 'all.####.png' && " + render + "--frames 2 -o 'one.####.png'").status, 0);
  EXPECT_GT(largest_difference(read_image("all.0001.png"), read_image("all.0002.png")), 0.01);
  EXPECT_EQ(largest_difference(read_image("all.0002.png"), read_image("one.0002.png")), 0);
}

TEST_F(ControlsOnFiles, LightGroupsAreMixedBeforeAllElse) {
  Names channels{"R", "G", "B"};
  Names groups{"View.Combined_key"};
  for (int i = 1; i < 20; ++i) groups.push_back(fmt::format("lamp {}", i));
  for (const std::string& group : groups) append(channels, {group + ".R", group + ".G", group + ".B"});
  write_test_exr("in.exr", {4, 4}, channels, [](int, int, int i) { return i < 3 ? 3.4 : (i < 6 ? 1 : 0.1); });
  const auto light = [&](const std::string& keys, const std::string& options = "") {
    const Outcome outcome = shell(
        fmt::format("tonemill render in.exr --look gt7 --set gt7.enabled=false --stage 'saturation amount=1' "
                    "--stage 'light_mix {} groups={}' {} -o x.pfm",
                    keys, join(groups), options));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return pixel(read_image("x.pfm"), 1, 1);
  };
  EXPECT_THAT(light(""), is_near({3.4, 3.4, 3.4}, 1e-5));
  EXPECT_THAT(light("Combined_key_gain=2 Combined_key_colour=1,0.5,0 lamp_19_gain=0", "--exposure 1"),
              is_near({8.6, 6.6, 4.6}, 0.01));
  EXPECT_THAT(light("rest=0"), is_near({2.9, 2.9, 2.9}, 0.01));
  expect_refusal(shell("tonemill render in.exr --stage bloom --stage 'light_mix groups=lamp 1' -o x.pfm"), 1,
                 "only an exposure");
  expect_refusal(shell("tonemill render in.exr --stage 'light_mix groups=lamb 1' -o x.pfm"), 1, "lamp 1");
}

}  // namespace
}  // namespace tonemill::test
