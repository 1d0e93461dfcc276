#include "engine/file_assets.h"
#include "exr_files.h"
#include "formats/image_file.h"
#include "support.h"

namespace tonemill::test {
namespace {

TEST(Bloom, KeepsAFlatPictureAndTheEnergyOfALight) {
  const Look look = look_of({"bloom intensity=0.5 size=0.3"});
  on_every_backend([&](Backend backend) {
    EXPECT_LT(largest_difference(render_values(look, flat_image({101, 57}, {2, 1, 0}), backend),
                                 flat_image({101, 57}, {2, 1, 0})),
              1e-5);
    for (const int x : {0, 50, 100})
      EXPECT_NEAR(mean_of(render_values(look, impulse({101, 57}, x, 1), backend), 0) * 101 * 57, 1, 0.005);
  });
}

TEST(Bloom, DoesNotFlickerAsALightMoves) {
  const Look look = look_of({"bloom size=0.05"});
  const Image first = render_values(look, impulse({256, 256}, 120, 128));
  for (int shift = 1; shift < 16; ++shift) {
    const Image moved = render_values(look, impulse({256, 256}, 120 + shift, 128));
    for (const int distance : {1, 3, 10, 30}) {
      EXPECT_NEAR(moved.get(120 + shift + distance, 128, 0) / first.get(120 + distance, 128, 0), 1, 0.02)
          << distance;
    }
  }
}

TEST(Bloom, IsSizedByThePicture) {
  const auto tail = [](int side) {
    return render_values(look_of({"bloom"}), impulse({side, side}, side / 2, side / 2))
               .get(side * 6 / 10, side / 2, 0) *
           side * side;
  };
  EXPECT_NEAR(tail(200) / tail(500), 1, 0.05);
}

double gain_stops(const Image& image) {
  const int x = image.extent.width - 1;
  return std::log2(render_values(look_of({"auto_exposure"}), image).get(x, 0, 1) / image.get(x, 0, 1));
}

TEST(AutoExposure, IgnoresFirefliesAndEmptyBackground) {
  const Image image = image_of({200, 120}, [](int x, int y) {
    const double light = x == 150 && y % 10 == 5 ? INFINITY : 0.18 / 32;
    return x < 131 ? Triple{} : Triple{light, light, light};
  });
  EXPECT_NEAR(gain_stops(image), 5, 1e-3);
}

TEST(AutoExposure, IsBoundedAndLeavesBlackAlone) {
  EXPECT_NEAR(gain_stops(flat_image({8, 8}, {1e15, 1e15, 1e15})), -24, 1e-4);
  EXPECT_EQ(mean_of(render_values(look_of({"auto_exposure"}), flat_image({8, 8}, {})), 0), 0);
}

TEST(TrimmedMean, CutsWeightFromBothEnds) {
  EXPECT_NEAR(Brightnesses({{100, 1}, {1, 4}, {3, 4}, {-50, 1}}).trimmed_mean(0.1), 2, 1e-12);
  EXPECT_NEAR(Brightnesses({{0, 1}, {8, 3}}).trimmed_mean(0.1), 8 * 0.65 / 0.8, 1e-12);
  EXPECT_TRUE(Brightnesses({{5, 0}}).is_empty());
}

TEST(Inputs, AStageCanReadAnEarlierOne) {
  EXPECT_DOUBLE_EQ(eval_grey({"exposure id=a", "reinhard", "exposure input=a stops=1"}, 3), 6);
  EXPECT_DOUBLE_EQ(eval_grey({"exposure id=a", "reinhard", "add from=a gain=2"}, 3), 6.75);
  EXPECT_THAT(error_of([] {
                eval_grey({"exposure input=later", "gt7 id=later"}, 1);
              }),
              HasSubstr("no stage 'later' runs before"));
}

using Spatial = InFolder;

TEST_F(Spatial, RenderPrintsTheExposureOrSuggestsOne) {
  write_flat_exr("a.exr", {0.18 / 64, 0.18 / 64, 0.18 / 64});
  EXPECT_THAT(shell("tonemill render a.exr -o b.png").err,
              HasSubstr("6 stops under mid grey; try --exposure auto"));
  EXPECT_THAT(shell("tonemill render a.exr --exposure 5 -o b.png").err, Not(HasSubstr("try")));
  EXPECT_THAT(shell("tonemill render a.exr --look praxis --exposure auto -o b.exr").err,
              HasSubstr("+6.00 stops"));
  EXPECT_NEAR(read_image("b.exr").get(0, 0, 1), 0.17937, 2e-4);
}

TEST_F(Spatial, BloomOverAnEmptyBackgroundStaysVisible) {
  write_test_exr("a.exr", {32, 32}, {"R", "G", "B", "A"},
                 [](int x, int, int c) { return (c == 3 ? 1 : 50) * (x < 8); });
  EXPECT_THAT(shell("tonemill render a.exr --stage bloom --stage gt7 -o b.png").err,
              HasSubstr("alpha is raised"));
  const Image picture = read_image("b.png");
  EXPECT_GT(picture.get(9, 9, 0) * picture.get(9, 9, alpha_channel), 0.1);
}

}  // namespace
}  // namespace tonemill::test
