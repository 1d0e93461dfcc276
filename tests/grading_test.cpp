#include "colour/black_body.h"
#include "support.h"

namespace tonemill::test {
namespace {

TEST(Encodings, MatchTheStandardsAndDecodeAgain) {
  Look nits = look_of({"pq"});
  nits.set_from_text("input.nits_per_unit=1");
  EXPECT_THAT(eval(nits, {100, 203, 1000}), is_near({0.508078, 0.580689, 0.751827}, 1e-6));
  EXPECT_NEAR(eval(nits, {0, 0, 0})[0], 7.3096e-7, 1e-11);
  EXPECT_NEAR(eval_grey({"hlg"}, 1), 0.75, 2e-4);  // BT.2408's reference white.
  EXPECT_NEAR(eval_grey({"gamma"}, 0.18), 0.458656, 1e-6);
  EXPECT_NEAR(eval_grey({"bt1886"}, 0.18), 0.489437, 1e-6);
  on_every_backend([](Backend backend) {
    for (const char* encoding : {"srgb", "gamma gamma=2.6", "bt1886", "pq", "hlg peak_nits=2000", "ictcp"}) {
      EXPECT_THAT(eval(look_of({encoding, "linear"}), {0.002, 0.18, 0.9}, backend),
                  is_near({0.002, 0.18, 0.9}, 2e-5))
          << encoding;
    }
  });
}

TEST(Primaries, MatchPublishedMatrices) {
  // ITU-R BT.2087, and the ACES project's Bradford matrix from sRGB.
  EXPECT_THAT(eval({"primaries to=rec2020"}, {1, 0, 0}), is_near({0.6274, 0.0691, 0.0164}, 5e-5));
  EXPECT_THAT(eval({"primaries to=acescg"}, {1, 0, 0}), is_near({0.6131, 0.0702, 0.0206}, 5e-5));
  EXPECT_THAT(eval({"primaries to=xyz"}, {1, 1, 1}), is_near({0.95046, 1, 1.08906}, 1e-5));
}

TEST(WhiteBalance, NeutralisesABlackBody) {
  // CIE illuminant A is a black body at 2856 K.
  EXPECT_THAT(evaluate(black_body_xyz(2856)), is_near({0.44757, 0.40745, 0.14498}, 1e-4));
  Look look = look_of({"white_balance temperature=2856"});
  look.set_from_text("input.primaries=xyz");
  EXPECT_THAT(eval(look, {1.0985, 1, 0.35585}), is_near({0.3135 / 0.3237, 1, 0.3628 / 0.3237}, 1e-3));
  EXPECT_THAT(eval({"white_balance"}, {0.1, 0.5, 2}), is_near({0.1, 0.5, 2}, 1e-7));
  const Triple magenta = eval({"white_balance tint=1"}, {1, 1, 1});
  EXPECT_NEAR(magenta[0], 2 * magenta[1], 1e-9);
  EXPECT_NEAR(0.2848 * magenta[0] + 0.7152 * magenta[1], 1, 1e-9);
}

TEST(Grading, FollowsItsFormulas) {
  EXPECT_THAT(eval({"contrast amount=2"}, {0.18, 0.36, -0.09}), is_near({0.18, 0.72, -0.045}, 1e-7));
  EXPECT_THAT(eval({"saturation amount=0"}, {1, 0, 0}), is_near({0.2126, 0.2126, 0.2126}, 1e-9));
  EXPECT_THAT(eval({"matrix matrix=[1,2,3, 0,1,0, 0,0,2] offset=0,0,1"}, {1, 10, 100}),
              is_near({321, 10, 201}, 0));
  EXPECT_THAT(eval({"cdl slope=2 offset=-0.5 power=2"}, {0.5, 0.125, 2}),
              is_near({0.25, -0.25, 12.25}, 1e-9));
  EXPECT_THAT(eval({"cdl slope=2 offset=-0.5 power=2 clamp=true"}, {0.5, 0.125, 2}),
              is_near({0.25, 0, 1}, 1e-9));
}

TEST(Bt2390, LeavesAPictureThatFitsAlone) {
  EXPECT_NEAR(eval_grey({"bt2390 source_peak_nits=100 target_peak_nits=203"}, 0.4), 0.4, 1e-6);
  EXPECT_NEAR(eval_grey({"bt2390 source_peak_nits=203"}, 0.99), 0.99, 1e-6);
}

}  // namespace
}  // namespace tonemill::test
