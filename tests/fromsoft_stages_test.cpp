#include "engine/file_assets.h"
#include "exr_files.h"
#include "formats/image_file.h"
#include "look/look_file.h"
#include "support.h"

namespace tonemill::test {
namespace {

// The figures are from Kalmarv/engine-wiki's page on the games' tone mapping, or computed from its formulas.

double input_at_entry(int index) { return 0.2 * (index + 0.5) / (1023.5 - index); }

/// The table itself, as a stage puts it in the plan.
SharedTable table_of(const std::string& stage) {
  const Pipeline pipeline(look_of({stage}), {}, {Target()});
  for (const Graph::Step& step : Graph(pipeline.planned().plan.result().expression).steps) {
    if (step.value->table) return step.value->table;
  }
  return {};
}

int half_word(float value) {
  std::uint16_t word = 0;
  Image::interleaved({1, 1}, 1, Sample::f16, &word).set(0, 0, 0, value);
  return word;
}

TEST(FromsoftCurve, HoldsTheGamesHalfWords) {
  const SharedTable table = table_of("fromsoft.curve contrast=1.45 white_balance=1.7");
  for (const auto& [index, word] : {std::pair{0, 0x0037},
                                    {1, 0x0111},
                                    {255, 0x2934},
                                    {511, 0x3186},
                                    {512, 0x318C},
                                    {767, 0x380C},
                                    {1023, 0x3BFF}}) {
    EXPECT_EQ(half_word(table->values[index]), word);
  }
  SKIP_WITHOUT_SHARED();
  const std::vector<Record> rows = read_records(shared_path("vectors/fromsoftware_curve_table.csv"));
  ASSERT_EQ(rows.size(), table->values.size());
  for (std::size_t i = 0; i < rows.size(); ++i)
    EXPECT_EQ(half_word(table->values[i]), std::stoi(rows[i].at("half_hex"), nullptr, 16)) << i;
}

TEST(FromsoftCurve, GivesTheDocumentedTenBitCodes) {
  Look look = look_of({"fromsoft.curve", "fromsoft.grade"});
  look.set_from_text("output.dither=none");
  on_every_backend([&](Backend backend) {
    for (const auto& [light, code] : {std::pair{-1.0, 3},
                                      {0, 3},
                                      {0.01, 70},
                                      {0.18, 435},
                                      {1 / 1.7, 746},
                                      {1, 860},
                                      {10, 1015},
                                      {INFINITY, 1023}}) {
      EXPECT_NEAR(
          1023 * render_values(look, flat_image({1, 1}, {light, 0, 0}), backend, codes_of(10)).get(0, 0, 0),
          code, 1e-3);
    }
  });
}

TEST(FromsoftCurve, HasTheOtherModesThatFilesUse) {
  const double x = input_at_entry(800);
  const double A = 1 - std::exp(-x);
  const double v = x - 0.004;
  EXPECT_NEAR(eval_grey({"fromsoft.curve mode=7 filmic_contrast=0.25"}, x),
              A + 0.25 * (std::pow(1 - std::exp(-3.08913 * x), 3) - A), 5e-4);
  EXPECT_NEAR(eval_grey({"fromsoft.curve mode=3"}, x), x * (1 + 0.01 * x) / (1 + x), 5e-4);
  EXPECT_NEAR(eval_grey({"fromsoft.curve mode=0"}, x),
              std::pow(v * (6.2 * v + 0.5) / (v * (6.2 * v + 1.7) + 0.06), 2.2), 5e-4);
  EXPECT_THAT(error_of([] { eval_grey({"fromsoft.curve mode=5"}, 1); }),
              HasSubstr("mode 5 has no known formula"));
}

TEST(FromsoftCurve, TheFlagMovesTheGammaBeforeTheMatrix) {
  const auto halved = [](const std::string& keys) {
    return eval_grey({"fromsoft.curve " + keys, "fromsoft.matrix value=0.5", "fromsoft.grade"}, 1 / 1.7);
  };
  EXPECT_NEAR(halved("gamma=2"), 0.5, 1e-3);
  EXPECT_NEAR(halved("gamma=2 gamma_in_table=true"), 0.5 * std::sqrt(0.5), 1e-3);
}

TEST(FromsoftMatrix, IsGivenOrBuilt) {
  EXPECT_THAT(eval({"fromsoft.matrix matrix=0,1,0,0.5, 1,0,0,-9, 0,0,2,0"}, {1, 2, 3}),
              is_near({2.5, 0, 6}, 1e-12));
  EXPECT_THAT(eval({"fromsoft.matrix saturation=0 value=2"}, {1, 0, 0}),
              is_near({0.59782, 0.59782, 0.59782}, 1e-9));
  EXPECT_THAT(eval({"fromsoft.matrix contrast=2 scale=1,1,3"}, {0.5, 0.75, 1}), is_near({0.5, 1, 4.5}, 1e-9));
  EXPECT_THAT(eval({"fromsoft.matrix hue=77"}, {1, 1, 1}), is_near({1, 1, 1}, 1e-9));
  const Triple turned = eval({"fromsoft.matrix hue=180"}, {0.5, 0.25, 0.25});
  EXPECT_NEAR(0.29891 * turned[0] + 0.58661 * turned[1] + 0.11448 * turned[2], 0.25 + 0.29891 / 4, 1e-9);
  EXPECT_LT(turned[0], turned[1]);
}

TEST(FromsoftVignette, FollowsTheShader) {
  on_every_backend([](Backend backend) {
    const Image image = render_values(look_of({"fromsoft.vignette x=2 y=0 z=0.5 w=-0.25"}),
                                      flat_image({4, 1}, {1, 1, 1}), backend);
    EXPECT_NEAR(image.get(1, 0, 0), 1, 1e-6);
    EXPECT_NEAR(image.get(3, 0, 0), 0.0625, 1e-6);
  });
  EXPECT_THAT(error_of([] { eval_grey({"fromsoft.vignette z=1"}, 1); }), HasSubstr("position"));
}

TEST(FromsoftGrade, EldenRingRoundsBytesTowardZero) {
  int differing = 0;
  for (int byte = 0; byte < 256; ++byte) {
    differing +=
        SmallFloat{10, Rounding::toward_zero}.narrow(byte / 255.0) != SmallFloat{}.narrow(byte / 255.0) ? 1
                                                                                                        : 0;
  }
  EXPECT_EQ(differing, 123);
  EXPECT_EQ(half_word(table_of("fromsoft.grade storage=half")->at(0, 14)), 0x3B77);
  EXPECT_EQ(table_of("fromsoft.grade")->at(0, 14), 238 / 255.0F);
}

/// The stops that a sequence of frames is exposed by.
std::vector<double> stops_over_time(const std::string& keys, const std::vector<Image>& frames,
                                    double dt_seconds, Backend backend = Backend::cpu) {
  const Extent extent = frames[0].extent;
  const Pipeline pipeline(look_of({"fromsoft.exposure middle_gray=0 " + keys}), {extent}, {Target()},
                          files_on(backend));
  const Image exposed = Image::planar(extent, 3, Sample::f64);
  Timeline timeline;
  timeline.advance(dt_seconds);
  std::vector<double> stops;
  for (const Image& frame : frames) {
    pipeline.render({image_file_of("test", frame, {})}, {sink_into(exposed)}, timeline);
    stops.push_back(std::log2(mean_of(exposed, 1) / mean_of(frame, 1)));
  }
  return stops;
}

Image grey_at_stops(double stops) {
  const double grey = std::exp2(stops) - 1e-5;
  return flat_image({16, 9}, {grey, grey, grey});
}

TEST(FromsoftMeter, ClampsSoftly) {
  for (const auto& [x, y] : {std::pair{-0.44, -0.381340}, {-5, -1.446489}, {0.2, 0.157388}, {5, 0.399999}}) {
    EXPECT_NEAR(stops_over_time("exposure=3 adaption_min=-1.5 adaption_max=0.4", {grey_at_stops(x)}, 0)[0],
                3 - y, 2e-6);
  }
  for (const char* keys : {"freeze=true", "auto=false", "adaption_max=0"})
    EXPECT_EQ(stops_over_time(keys, {grey_at_stops(5)}, 0)[0], 0);
}

/// The reading that gave an exposure, with both limits at their default of 8.
double reading_of(double stops) { return std::copysign(8 * std::log(1 - std::abs(stops) / 8), -stops); }

TEST(FromsoftMeter, WeighsTheCentre) {
  // With a centre weight of 7 at 16:9, the central quarter of the area carries 58.6 %.
  const Image frame = image_of({1024, 576}, [](int x, int y) {
    const double light = x >= 256 && x < 768 && y >= 144 && y < 432 ? 2 : 1;
    return Triple{light, light, light};
  });
  on_every_backend([&](Backend backend) {
    EXPECT_NEAR(reading_of(stops_over_time("centre_weight=7", {frame}, 0, backend)[0]), 0.586, 5e-4);
  });
}

TEST(FromsoftMeter, AdaptsAtTwoRatesAndLate) {
  std::vector<Image> frames(7, grey_at_stops(2));
  frames[0] = grey_at_stops(1);
  frames[2] = grey_at_stops(-0.1);
  const auto readings = [&](const std::string& lag, double dt_seconds) {
    std::vector<double> stops =
        stops_over_time("light_speed=2 dark_speed=4 lag_frames=" + lag, frames, dt_seconds);
    std::ranges::transform(stops, stops.begin(), reading_of);
    return stops;
  };
  const auto are = [](const std::vector<double>& expected) {
    return testing::Pointwise(testing::DoubleNear(1e-5), expected);
  };
  EXPECT_THAT(readings("4", 0.5), are({1, 1, 1, 1, 1, 1.9, -0.08}));
  EXPECT_THAT(readings("1", 0.5), are({1, 1, 1.9, -0.08, 1.792, 1.9792, 1.99792}));
  EXPECT_THAT(readings("0", 0), are({1, 1, 1, 1, 1, 1, 1}));
}

TEST(FromsoftMeter, HasPreExposureAndTheTargetsRounding) {
  EXPECT_NEAR(stops_over_time("pre_exposure=3", {flat_image({4, 4}, {8, 8, 8})}, 0)[0], -3, 1e-4);
  const double stored =
      0.886 * (1 + 1.0 / 64) + 0.114;  // 1.03 keeps six fraction bits in red and green, and five in blue.
  EXPECT_NEAR(reading_of(stops_over_time("r11g11b10f=true", {flat_image({4, 4}, {1.03, 1.03, 1.03})}, 0)[0]),
              std::log2(stored + 1e-5), 1e-6);
}

TEST(FromsoftBloom, FollowsTheChain) {
  EXPECT_NEAR(render_values(look_of({"fromsoft.bloom threshold=0.5 alpha=0.3 smooth=0.8"}),
                            flat_image({45, 23}, {2, 2, 2}))
                  .get(44, 0, 0),
              2 + 0.3 * 2 * 1.5 / 2.0001, 1e-5);
  // One level of a line two pixels wide is the seven weights, read between texels.
  const Image line = image_of({64, 2}, [](int x, int) {
    return x / 2 == 16 ? Triple{1e4, 1e4, 1e4} : Triple{};
  });
  const Image bloomed = render_values(look_of({"fromsoft.bloom levels=1 threshold=0 alpha=1"}), line);
  EXPECT_NEAR(bloomed.get(34, 0, 0) / 1e4, 0.25 * 0.270682 + 0.75 * 0.216745, 1e-6);
  EXPECT_NEAR(bloomed.get(37, 0, 0) / 1e4, 0.75 * 0.111281 + 0.25 * 0.036633, 1e-6);
}

using FromsoftGlow = InFolder;

TEST_F(FromsoftGlow, IsExposedWithTheSceneAndSeenByNeitherMeterNorBloom) {
  write_test_exr("a.exr", {45, 23}, {"R", "G", "B", "Emit.R", "Emit.G", "Emit.B"},
                 [](int, int, int c) { return c < 3 ? 0.18 : 100; });
  write_flat_exr("glow.exr", {100, 100, 100}, 45, 23);
  write_flat_exr("small.exr", {1, 1, 1});
  const std::string render =
      "tonemill render a.exr -o b.exr --look elden-ring --set fromsoft.curve.enabled=false --set "
      "fromsoft.grade.enabled=false ";
  const auto light_with = [&](const std::string& options) {
    EXPECT_THAT(shell(render + options).err, HasSubstr("+3.44 stops"));
    return read_image("b.exr").get(3, 3, 1);
  };
  const double scene = light_with("");
  for (const char* options :
       {"--set fromsoft.glow.layer=Emit", "--set fromsoft.glow.file=glow.exr --backend reference"}) {
    EXPECT_NEAR(light_with(options) / scene, 1 + 5 * 100 / 0.18, 0.01);
  }
  expect_refusal(shell(render + "--set fromsoft.glow.file=small.exr"), 1, "4 x 4, not 45 x 23");
}

TEST(FromsoftLooks, BringMidGreyToTheGamesMiddleGray) {
  for (const auto& [game, middle_gray] : {std::pair{"sekiro", -6.6}, {"elden-ring", -6.45}}) {
    EXPECT_NEAR(std::log2(0.18 * built_in_look(game).step("input-scale").args.number("scale")), middle_gray,
                1e-6);
  }
}

TEST(GameCurve, Mode7HasItsExponentsInBase2AndIsNotCalledExact) {
  for (const auto& [x, y] :
       {std::pair{0.01, 0.0049891566}, {0.18, 0.1211626855}, {1, 0.7508116073}, {4, 0.9908357271}})
    EXPECT_NEAR(eval_grey({"fromsoft.curve mode=7"}, x) / y, 1, 1e-3);  // The table holds halves.
  const auto fidelity = [](const std::string& stage) {
    const Look look = look_of({stage});
    return Pipeline(look, {}, {Target()}).planned().fidelity_of(look.steps[0].id);
  };
  EXPECT_EQ(fidelity("fromsoft.curve"), Fidelity::exact);
  EXPECT_EQ(fidelity("fromsoft.curve mode=7"), Fidelity::derived);
  EXPECT_EQ(fidelity("fromsoft.vignette z=0.5"), Fidelity::exact);
  EXPECT_EQ(fidelity("fromsoft.vignette power=0.5"), Fidelity::approximate);
  EXPECT_EQ(fidelity("fromsoft.aberration red=0.01,0"), Fidelity::exact);
  EXPECT_EQ(fidelity("fromsoft.aberration dispersion_0=0.01"), Fidelity::approximate);
}

TEST(GameMeter, ReadsATapThatTouchesInfinityAsBlack) {
  const auto with_left_half = [](double level) {
    return image_of({512, 512}, [&](int x, int) {
      return x < 256 ? Triple{level, level, level} : Triple{0.2, 0.2, 0.2};
    });
  };
  on_every_backend([&](Backend backend) {
    const auto exposed = [&](double level) {
      return render_values(look_of({"fromsoft.exposure"}), with_left_half(level), backend).get(400, 9, 1);
    };
    EXPECT_NEAR(exposed(HUGE_VAL) / exposed(0), 1, 1e-4);
  });
}

TEST(GameHdr, GivesTheLightOfTheShadersFormula) {
  // For paper white at 250 and a contrast of 1.45, from AKJama/sekiro-rs and clshortfuse/renodx.
  const std::map<double, double> nits{
      {0.25, 11.82}, {0.5, 54.38}, {0.75, 133.07}, {0.9, 257.87}, {1, 1356.2}};
  const auto nits_of = [](double code, const std::string& keys, Backend backend = Backend::reference) {
    Look look = look_of({"fromsoft.hdr " + keys});
    look.input.set("encoding", "gamma");
    return look.steps[0].args.number("paper_white_nits") * eval(look, {code, code, code}, backend)[1];
  };
  on_every_backend([&](Backend backend) {
    for (const auto& [code, expected] : nits)
      EXPECT_NEAR(nits_of(code, "peak_nits=2000", backend) / expected, 1, 5e-4);
  });
  EXPECT_NEAR(nits_of(0.5, "peak_nits=2000 paper_white_nits=100"), 54.38 * 0.4, 0.01);
  EXPECT_NEAR(nits_of(0.9, "peak_nits=1000"), 257.87, 0.01);
  EXPECT_NEAR(nits_of(1, "peak_nits=1000"), 1000, 0.01);
}

TEST(GameHdr, IsWhatAPeakGivesEitherLookAndOneThatWasSavedWithoutIt) {
  for (Look look : {built_in_look("sekiro"), built_in_look("elden-ring"),
                    read_look_file(source_path("tests/data/looks-1/sekiro.toml"))}) {
    ASSERT_TRUE(look.aim_at_display(1000));
    EXPECT_EQ(look.steps.back().stage->type, "fromsoft.hdr");
    EXPECT_EQ(Pipeline(look, {}, {codes_of(10)}).result().signal.describe(), "pq rec2020");
  }
}

TEST(GameHdr, DithersByTheShadersPattern) {
  const Image grey = flat_image({300, 200}, {0.3, 0.3, 0.3});
  const Image plain = render_values(look_of({"fromsoft.hdr peak_nits=1000", "pq"}), grey);
  on_every_backend([&](Backend backend) {
    const Image dithered = render_values(look_of({"fromsoft.hdr peak_nits=1000 dither=2"}), grey, backend);
    for (const auto& [x, y] : {std::pair{0, 0}, {17, 5}, {299, 199}}) {
      for (int c = 0; c < 3; ++c) {
        const double turns = (171 * (x + 0.5) + 231 * (y + 0.5)) / std::array{107, 97, 67}[c];
        EXPECT_NEAR(1023 * (dithered.get(x, y, c) - plain.get(x, y, c)),
                    2 * (turns - std::floor(turns) - 0.5), 0.01);
      }
    }
  });
}

TEST(GameAberration, ReadsEachChannelAtItsOwnPlace) {
  const Image places = image_of({40, 20}, [](int x, int y) {
    return Triple{(x + 0.5) / 40, (x + 0.5) / 40, (y + 0.5) / 20};
  });
  on_every_backend([&](Backend backend) {
    const Image got =
        render_values(look_of({"fromsoft.aberration red=0.02,0 blue=0,-0.05"}), places, backend);
    const auto [u, same, v] = pixel(places, 33, 2);
    EXPECT_THAT(pixel(got, 33, 2), is_near({u + 0.02 * (2 * u - 1), same, v - 0.05 * (2 * v - 1)}, 1e-5));
    EXPECT_NEAR(got.get(39, 0, 0), places.get(39, 0, 0), 1e-6) << "clamped";
  });
}

}  // namespace
}  // namespace tonemill::test
