#include <tonemill/photometry.h>

#include <complex>

#include "formats/image_file.h"
#include "look/look_file.h"
#include "stages/output/dither.h"
#include "support.h"

namespace tonemill::test {
namespace {

// The figures are those of Praxis's guide, "How measured light becomes an 8-bit pixel".

TEST(Exposure, FollowsTheGuide) {
  EXPECT_NEAR(saturation_nits_at_ev100_zero, 1.2, 1e-15);
  EXPECT_NEAR(1 / scale_from_ev100(15.0), 39321.6, 1e-9);
  EXPECT_NEAR(ev100_from_scale(1e-5), 16.346606, 1e-6);
  EXPECT_NEAR(ev100_from_lux(100000.0), 16.346606, 1e-6);
  EXPECT_DOUBLE_EQ(lux_from_candela(900000.0, 3.0), 100000);
  EXPECT_NEAR(lux_from_candela(300 * 100000.0, 17.32), 100000, 10);
  EXPECT_DOUBLE_EQ(ev100_from_camera(16.0, 1 / 128.0, 100.0), 15);
}

TEST(Exposure, TakesEveryForm) {
  EXPECT_DOUBLE_EQ(eval_grey({"exposure stops=-2"}, 1), 0.25);
  EXPECT_NEAR(eval_grey({"exposure ev100=15"}, 39321.6), 1, 1e-7);
  EXPECT_NEAR(eval_grey({"exposure aperture=16 shutter=1/256 iso=200 stops=1"}, 39321.6), 2, 1e-6);
  EXPECT_NEAR(eval_grey({"exposure lux=100000"}, 100000 / std::numbers::pi), 0.318, 5e-4);
  EXPECT_NEAR(eval_grey({"exposure lux=100000"}, 1.24e8), 1240, 1e-3);
  EXPECT_THAT(error_of([] { eval_grey({"exposure lux=10 ev100=3"}, 1); }), HasSubstr("only one of"));
  EXPECT_NEAR(eval_grey({"exposure aperture=8"}, 1.2 * 64 * 100), 1, 1e-6) << "at 1/100 s and ISO 100";
}

TEST(Half, RoundsAndClampsAsBinary16) {
  on_every_backend([](Backend backend) {
    EXPECT_THAT(eval(look_of({"half"}), {1.24e8, 0.1, 2049}, backend),
                is_near({65504, 0.0999755859375, 2048}, 0));
    EXPECT_THAT(eval(look_of({"half"}), {1e-7, -1e9, 2051}, backend), is_near({0x1p-23, -65504, 2052}, 0));
    EXPECT_THAT(eval(look_of({"half rounding=toward-zero"}), {1e-7, -2051, 2051}, backend),
                is_near({0x1p-24, -2050, 2050}, 0));
  });
}

TEST(Resolve, AGlintInOneSampleOfFour) {
  const Image samples = image_of({2, 2}, [](int x, int y) {
    return x == 1 && y == 0 ? Triple{100, 100, 100} : Triple{0.05, 0.05, 0.05};
  });
  on_every_backend([&](Backend backend) {
    const auto resolved = [&](const std::string& keys) {
      return render_values(look_of({"resolve samples=2 " + keys}), samples, backend).get(0, 0, 1);
    };
    EXPECT_NEAR(resolved("filter=box"), 25.0375, 1e-5);
    EXPECT_NEAR(resolved(""), 0.395165, 1e-6);
    EXPECT_NEAR(resolved("half=true"), 0.395095, 1e-6);
  });
}

TEST(Resolve, HalfStorageIsCoarseForBrightSamples) {
  for (const auto& [in, out] :
       {std::pair{100, 101.4}, {500, 511}, {1240, 1023}, {3000, 2047}, {4100, 65504}}) {
    EXPECT_NEAR(eval_grey({"resolve half=true"}, in), out, 0.05);
  }
}

TEST(Resolve, RefusesAnImageThatDoesNotDivide) {
  EXPECT_THAT(error_of([] {
                render_values(look_of({"resolve samples=2"}), flat_image({5, 4}, {}));
              }),
              HasSubstr("5 x 4"));
}

TEST(Gt7, FollowsTheGuide) {
  EXPECT_NEAR(eval_grey({"gt7"}, 1), 0.83515, 1e-5);
  for (const double exposed : {0.2152, 0.3, 0.444}) EXPECT_NEAR(eval_grey({"gt7"}, exposed), exposed, 5e-6);
  EXPECT_LT(eval_grey({"gt7"}, 0.1), 0.099);
  EXPECT_EQ(eval_grey({"gt7"}, 0), 0);
  EXPECT_NEAR(eval_grey({"gt7"}, 25.04), 1, 1e-12);
  // The shoulder is k_A + k_B e^(k_C x), and leaves the identity with a slope of 1.
  EXPECT_NEAR(eval_grey({"gt7.native"}, 3), 0.4 * (2.963333 - 3.373351 * std::exp(-0.539568 * 3)), 1e-5);
  EXPECT_NEAR((eval_grey({"gt7.native"}, 1.111) - eval_grey({"gt7.native"}, 1.11)) / 0.4e-3, 1, 1e-3);
}

TEST(Gt7, MatchesTheSampleOnUnusualInput) {
  on_every_backend([](Backend backend) {
    const Look look = look_of({"gt7.native"});
    EXPECT_THAT(eval(look, {-0.1, 1, 0.2}, backend), is_near({0, 0.411006898, 0.0772433504}, 5e-4));
    EXPECT_THAT(eval(look, {1e30, 0, 0}, backend), is_near({0.662007511, 0.18787311, 0.187872618}, 5e-4));
    EXPECT_THAT(eval(look, {3e38, 3e38, INFINITY}, backend),
                testing::Each(testing::Le(1)));  // The sample gives NaN.
    EXPECT_THAT(eval(look, {-1, NAN, -INFINITY}, backend), is_near({0, 0, 0}, 1e-9));
  });
}

TEST(Gt7, KeepsMidTonesOnAnHdrDisplay) {
  EXPECT_NEAR(eval_grey({"gt7 peak_nits=1000"}, 1), 1, 1e-5);
  EXPECT_NEAR(eval_grey({"gt7 peak_nits=1000", "pq"}, 1000), 0.751827, 1e-6);
}

TEST(Dither, TheNoiseIsTriangular) {
  double mean = 0, variance = 0, magnitude = 0, colour_moves = 0;
  for (int level = 0; level < mask_levels; ++level) {
    const double n = triangular_noise(level);
    mean += n / mask_levels;
    variance += n * n / mask_levels;
    magnitude += std::abs(n) / mask_levels;
    colour_moves += (1 - std::pow(1 - std::abs(n), 3)) / mask_levels;
  }
  EXPECT_NEAR(mean, 0, 1e-12);
  EXPECT_NEAR(variance, 1.0 / 6, 1e-4);
  EXPECT_NEAR(magnitude, 1.0 / 3, 1e-4);
  EXPECT_NEAR(colour_moves, 0.6, 1e-4);
  EXPECT_EQ(triangular_noise(0), -0.9375);
  EXPECT_EQ(triangular_noise(255), 0.9375);
}

TEST(Dither, OurMaskHasEachLevel16TimesAndNoLowFrequencies) {
  const Table& noise = *blue_noise();
  std::map<float, int> counts;
  for (const float value : noise.values) ++counts[value];
  EXPECT_EQ(counts.size(), 256);
  EXPECT_THAT(counts, testing::Each(testing::Pair(testing::_, 16)));
  for (int frequency = 1; frequency < 36; ++frequency) {
    const auto [v, u] = std::div(frequency, 6);
    std::complex<double> sum;
    for (int i = 0; i < 4096; ++i) {
      const auto [y, x] = std::div(i, 64);
      sum += std::polar(1.0, std::numbers::pi * (u * x + v * y) / 32) * double{noise.values[i]};
    }
    EXPECT_LT(std::norm(sum) / 4096, 0.1 / 6) << "white noise would give 1/6 on average";
  }
}

TEST(Dither, TheMeanFollowsAValueBetweenCodes) {
  Look look;
  look.set_from_text("output.encoding=linear");
  for (const double code : {0.7, 10.25, 200.5}) {
    EXPECT_NEAR(255 * mean_of(render_codes(look, flat_image({64, 64}, {code / 255, 0, 0})), 0), code, 0.03);
  }
}

TEST(Dither, Gt7KeepsBlackAndWhiteAndPraxisDoesNot) {
  on_every_backend([](Backend backend) {
    const auto mean_code = [&](const char* look, double light) {
      return 255 *
             mean_of(render_codes(built_in_look(look), flat_image({64, 64}, {light, light, light}), backend),
                     0);
    };
    EXPECT_EQ(mean_code("gt7", 0), 0);
    EXPECT_EQ(mean_code("gt7", 1e9), 255);
    EXPECT_NEAR(mean_code("praxis", 0), 1.0 / 8, 1e-9);
    EXPECT_NEAR(mean_code("praxis", 1e9), 255 - 1.0 / 8, 1e-9);
  });
}

TEST(Dither, PetersMaskGivesPraxisCodes) {
  SKIP_WITHOUT_SHARED();
  const std::vector<Record> noise = read_records(shared_path("vectors/dither_triangular.csv"));
  for (int level = 0; level < mask_levels; ++level)
    EXPECT_NEAR(triangular_noise(level), std::stod(noise[level].at("noise")), 1e-8);

  Look look = built_in_look("praxis");
  look.output.set("dither_mask", shared_path("corpus/blue-noise/LDR_LLL1_0.png").string());
  const Image codes = render_codes(look, flat_image({72, 1}, {39321.6, 39321.6, 39321.6}));
  const double exact_code = 255 * (1.055 * std::pow(0.83515, 1 / 2.4) - 0.055);
  const std::array top_row{65, 247, 203, 177, 54, 149, 96, 135};
  for (int x = 0; x < 8; ++x) {
    EXPECT_NEAR(255 * codes.get(64 + x, 0, 1),
                std::round(exact_code + std::stod(noise[top_row[x]].at("noise"))), 1e-9);
  }
}

/// Praxis's own, from its tests of its shaders.
TEST(Praxis, GivesItsOwnTestValues) {
  SKIP_WITHOUT_SHARED();
  const auto colour_in = [](const Record& row, const std::string& prefix) {
    return Triple{std::stod(row.at(prefix + "r")), std::stod(row.at(prefix + "g")),
                  std::stod(row.at(prefix + "b"))};
  };
  on_every_backend([&](Backend backend) {
    for (const auto& [file, stage] :
         {std::pair{"gt7_reference.csv", "gt7.native"}, {"tonemap_reference.csv", "gt7"}}) {
      const std::vector<Record> rows = read_records(shared_path("cases/praxis") / file);
      ASSERT_GE(rows.size(), 14);
      for (const Record& row : rows)
        EXPECT_THAT(eval(look_of({stage}), colour_in(row, ""), backend),
                    is_near(colour_in(row, "out_"), 2.2e-4))
            << file;
    }
    Look look = built_in_look("praxis");
    look.set_from_text("exposure.ev100=unset");
    look.output.set("dither", "none");
    for (const Record& row : read_records(shared_path("cases/praxis/codes_8bit.csv"))) {
      const auto [r, g, b] = pixel(render_codes(look, flat_image({2, 2}, colour_in(row, "")), backend), 0, 0);
      EXPECT_THAT((Triple{255 * r, 255 * g, 255 * b}), is_near(colour_in(row, "code_"), 0.01));
    }
  });
}

}  // namespace
}  // namespace tonemill::test
