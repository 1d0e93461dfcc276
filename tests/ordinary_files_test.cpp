// What ordinary files get with no options. Codes are those of IEC 61966-2-1 and ITU-R BT.2390.

#include <OpenEXR/ImfHeader.h>

#include "engine/showing.h"
#include "formats/tiff/handle.h"
#include "look/look_file.h"
#include "sequence_files.h"

namespace tonemill::test {
namespace {

using testing::ElementsAre;

class OrdinaryFiles : public WithFrames {
 protected:
  /// The green of each stripe, 16 pixels wide.
  static std::vector<int> stripes(const std::string& arguments) {
    run("tonemill render --no-dither -o x.png " + arguments);
    std::vector<int> codes;
    for (int x = 8; x < read_image("x.png").extent.width; x += 16)
      codes.push_back(codes_at("x.png", x, 8)[1]);
    return codes;
  }

  static void write_stripes(const Path& path, const std::vector<double>& nits) {
    write_screenshot(path, {16 * static_cast<int>(nits.size()), 16},
                     [&](int x, int) { return nits[x / 16]; });
  }

  /// As a browser shows it on a black page.
  static std::vector<int> over_black(const Path& path, int x, int y) {
    std::vector<int> codes = codes_at(path, x, y);
    if (codes.size() == 3) return codes;
    for (int c = 0; c < 3; ++c) codes[c] = static_cast<int>(std::lround(codes[c] * codes[3] / 255.0));
    codes.pop_back();
    return codes;
  }
};

TEST_F(OrdinaryFiles, AFinishedPictureIsNotToneMappedAgain) {
  make_folder("in");
  write_image("in/a.png", random_image({32, 16}, -4, 0), {.transfer = Transfer::srgb}, 8);
  write_image("in/b.jpg", random_image({32, 16}, -4, 0), {.transfer = Transfer::srgb}, 8);
  write_stripes("in/c.png", {4000});
  run("tonemill render in -o out");
  EXPECT_EQ(largest_difference(read_image("out/a.png"), read_image("in/a.png")), 0);
  EXPECT_EQ(largest_difference(read_image("out/b.png"), read_image("in/b.jpg")), 0);

  write_image("white.png", flat_image({32, 32}, {1, 1, 1}), {.transfer = Transfer::srgb}, 8);
  EXPECT_THAT(stripes("white.png --exposure -1"), ElementsAre(188, 188));
  EXPECT_THAT(stripes("white.png --size 50%"), ElementsAre(255));
  EXPECT_THAT(stripes("white.png --look default --stage 'exposure stops=-2' --stage bloom"),
              ElementsAre(137, 137));
}

TEST_F(OrdinaryFiles, AScreenshotsPeakIgnoresAGlintAndMovesWithTheExposure) {
  write_screenshot("glint.png", {320, 180},
                   [](int x, int y) { return x + y == 0 ? 10000 : (x < 160 ? 100 : 203); });
  const std::vector<int> codes = stripes("glint.png");
  EXPECT_THAT((std::array{codes.front(), codes.back()}), ElementsAre(186, 255));

  write_stripes("dim.png", {100, 150, 203});
  write_stripes("bright.png", {200, 300, 406});
  EXPECT_EQ(stripes("dim.png --exposure 1"), stripes("bright.png"));
}

TEST_F(OrdinaryFiles, SdrWhiteCanLieAnywhereInAScreenshot) {
  write_stripes("desktop.png", {480, 480 * 0.79130, 480 * 0.57758, 480 * 0.21586});
  EXPECT_THAT(stripes("desktop.png --white-nits 480"), ElementsAre(255, 230, 200, 128));
}

TEST_F(OrdinaryFiles, NumberedStillsAreEachAsTheyAreAlone) {
  make_folder("shots");
  write_stripes("shots/Screenshot (118).png", {203});
  write_stripes("shots/Screenshot (119).png", {203, 4000});
  EXPECT_THAT(run("tonemill render shots -o out --no-dither").err, HasSubstr("taken as 2 stills"));
  EXPECT_THAT(codes_at("out/Screenshot (118).png", 8, 8), ElementsAre(255, 255, 255));

  make_folder("cameras");
  for (const int i : {1, 2})
    write_flat_exr(fmt::format("cameras/cam_00{}.exr", i), std::vector(3, std::exp2(4 * i)));
  run("tonemill render cameras --exposure auto -o out && cmp out/cam_001.png out/cam_002.png");
}

TEST_F(OrdinaryFiles, ALongRunOfOneSceneIsAFilm) {
  make_folder("in");
  for (int i = 1; i <= 14; ++i)
    write_image(fmt::format("in/take_{:03}.exr", i), random_image({64, 64}, i % 2 - 3, i % 2 - 2), {}, 16);
  EXPECT_THAT(run("tonemill render in --exposure auto -o out").err, HasSubstr("taken as 14 frames"));
  EXPECT_GT(mean_of(read_image("out/take_007.png"), 1), mean_of(read_image("out/take_008.png"), 1) + 0.05);
}

TEST_F(OrdinaryFiles, ANightStaysDarkAndGetsNoAdvice) {
  write_test_exr("night.exr", {100, 100}, {"R", "G", "B"}, [](int x, int, int) { return x < 6 ? 3 : 0.001; });
  write_flat_exr("dim.exr", {0.001, 0.001, 0.001}, 32, 32);
  EXPECT_THAT(run("tonemill render night.exr -o a.png").err, Not(HasSubstr("--exposure")));
  EXPECT_THAT(run("tonemill render dim.exr -o a.png").err, HasSubstr("--exposure auto"));
  EXPECT_LT(stripes("night.exr --exposure auto").back(), 40);
  EXPECT_NEAR(stripes("dim.exr --exposure auto").back(), 118, 2);
}

TEST_F(OrdinaryFiles, AStageLandsWhereItBelongsInALook) {
  write_image("in.exr", random_image({32, 32}, -4, 5), {}, 32);
  for (const auto& [added, spelt_out] : std::map<std::string, std::string>{
           {"--look gt7 --stage 'white_balance temperature=4000'",
            "--stage 'white_balance temperature=4000' --stage gt7"},
           {"--look default --stage bloom", "--stage bloom --stage gt7"},
           {"--look gt7 --stage 'bloom after=gt7'", "--stage gt7 --stage bloom"},
           {"--look gt7 --stage 'cdl slope=0.5'", "--stage gt7 --stage 'cdl slope=0.5'"},
           {"--look gt7 --stage 'cdl slope=0.5 before=gt7'", "--stage 'cdl slope=0.5' --stage gt7"}})
    run(fmt::format(
        "tonemill render in.exr {} -o a.png && tonemill render in.exr {} -o b.png && cmp a.png b.png", added,
        spelt_out));
}

TEST_F(OrdinaryFiles, LightThatAlphaDoesNotCoverIsNeverLost) {
  for (const auto& [light, alpha, stops] :
       {std::tuple{1.0, 0.02, 0}, {1.0, 0.001, 0}, {1.0, 0.0, 0}, {1e-3, 0.0, 10}}) {
    for (const int glowing_columns : {1, 150}) {
      const Triple glow{2 * light, 0.5 * light, 0.1 * light};
      const auto sample = [&, alpha = alpha](int x, int, int c) {
        if (x >= glowing_columns) return c == alpha_channel ? 1.0 : 0.0;
        return c == alpha_channel ? alpha : glow[c];
      };
      write_test_exr("glow.exr", {200, 8}, {"R", "G", "B", "A"}, sample);
      write_test_exr("flat.exr", {200, 8}, {"R", "G", "B"}, sample);
      run(
          fmt::format("for name in glow flat; do tonemill render $name.exr --no-dither --exposure {} -o "
                      "$name.png || exit; done",
                      stops));
      EXPECT_THAT(over_black("glow.png", 0, 0),
                  testing::Pointwise(testing::DoubleNear(1), codes_at("flat.png", 0, 0)))
          << alpha << " in " << glowing_columns;
    }
  }
}

TEST_F(OrdinaryFiles, AnAlphaThatIsZeroEverywhereHidesNothing) {
  const Image image = Image::interleaved({16, 16}, 4, Sample::u8);
  for (int i = 0; i < 16 * 16 * 4; ++i)
    image.set(i / 4 % 16, i / 64, i % 4, std::array{0.8, 0.5, 0.2, 0.0}[i % 4]);
  write_image("in.png", image, {.transfer = Transfer::srgb}, 8);
  run("tonemill render in.png -o x.jpg");
  EXPECT_THAT(codes_at("x.jpg", 8, 8), testing::Pointwise(testing::DoubleNear(1), {204, 128, 51}));
}

TEST_F(OrdinaryFiles, ASequenceHasOneAlphaPolicy) {
  make_folder("in");
  const std::vector<std::vector<double>> frames{
      {0.1, 0.1, 0.1, 0.5}, {0, 0, 0, 0}, {0.2, 0.2, 0.2, 1}, {9, 9, 9, 0.01}, {0.1, 0.1, 0.1, 0.5}};
  for (int i = 0; i < std::ssize(frames); ++i) write_flat_exr(frame_name(i + 1), frames[i]);
  run("tonemill render in -o out");
  for (int i = 1; i <= std::ssize(frames); ++i)
    EXPECT_EQ(read_image(fmt::format("out/shot.{:04}.png", i)).channel_count, 4) << i;
  EXPECT_THAT(codes_at("out/shot.0002.png", 0, 0), ElementsAre(0, 0, 0, 0));
}

TEST_F(OrdinaryFiles, EncodedValuesWithAlphaAreDividedWhereTheyWereMultiplied) {
  write_flat_exr("in.exr", {0.25, 0.25, 0.25, 0.5});
  run("tonemill render in.exr --stage srgb -o e.exr && tonemill render e.exr --stage exposure -o back.exr");
  EXPECT_NEAR(read_image("back.exr").get(0, 0, 1), 0.25, 1e-3);
}

TEST_F(OrdinaryFiles, AColourOutsideEveryGamutGetsNoFalseBrightness) {
  write_flat_exr("in.exr", {0.2, -0.1, 0.2});
  run("tonemill render in.exr --no-dither -o x.png");
  EXPECT_THAT(codes_at("x.png", 0, 0), testing::Each(testing::Le(124)));  // sRGB of 0.2.
}

TEST_F(OrdinaryFiles, AFireflySpoilsNoOtherChannelOnAnyBackEnd) {
  const Image firefly = flat_image({4, 4}, {0.18, 1e10, 0.18});
  const Look look = look_of({"primaries to=rec2020"});
  const Image expected = render_codes(look, firefly, Backend::reference);
  on_every_backend([&](Backend backend) {
    EXPECT_LE(largest_difference(render_codes(look, firefly, backend), expected), 1.001 / 255);
  });
}

TEST_F(OrdinaryFiles, ATiffsAssociatedAlphaIsDividedOutOfItsCodes) {
  {
    const Tiff tiff("in.tif", "w");
    for (const auto& [tag, value] : std::map<int, int>{{TIFFTAG_IMAGEWIDTH, 1},
                                                       {TIFFTAG_IMAGELENGTH, 1},
                                                       {TIFFTAG_BITSPERSAMPLE, 8},
                                                       {TIFFTAG_SAMPLESPERPIXEL, 4},
                                                       {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB},
                                                       {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG}})
      tiff.set(tag, value);
    const std::uint16_t associated = EXTRASAMPLE_ASSOCALPHA;
    tiff.set(TIFFTAG_EXTRASAMPLES, 1, &associated);
    std::array<std::uint8_t, 4> half_covered_white{128, 128, 128, 128};
    TIFFWriteScanline(tiff.get(), half_covered_white.data(), 0, 0);
  }
  run("tonemill render in.tif --stage exposure --no-dither -o x.png");
  EXPECT_THAT(codes_at("x.png", 0, 0), ElementsAre(255, 255, 255, 128));
}

TEST_F(OrdinaryFiles, ADisplaysPeakGoesToTheLastToneMapperThatIsOn) {
  write_flat_exr("in.exr", {4, 4, 4});
  for (const char* look : {"--stage 'gt7 enabled=false' --stage bt2390", "--look praxis"}) {
    run(fmt::format("tonemill render in.exr {} --peak-nits 1000 -o x.png", look));
    EXPECT_EQ(open_image("x.png").signal.transfer, Transfer::pq) << look;
  }
  expect_refusal(shell("tonemill render in.exr --stage exposure --peak-nits 1000 -o x.png"), 2,
                 "--peak-nits");
}

TEST_F(OrdinaryFiles, HdrStaysHdrAsItIs) {
  write_flat_exr("in.exr", {12.5, 12.5, 12.5});
  run("tonemill render in.exr --input-space scrgb --look as-is -o x.png");
  EXPECT_EQ(open_image("x.png").signal.transfer, Transfer::pq);
  EXPECT_NEAR(read_image("x.png").get(0, 0, 1), 0.7518, 1e-3);  // 1000 cd/m², by ITU-R BT.2100.
}

TEST(Gallery, EveryBuiltInLookShowsAnOrdinaryRender) {
  for (const std::string& name : built_in_look_names()) {
    Look look = built_in_look(name);
    if (const int stops = stops_to_show(look, {}); stops != 0) expose_for_showing(look, stops);
    const Scene grey{image_file_of("grey", flat_image({16, 16}, {mid_grey, mid_grey, mid_grey}), {})};
    const Image codes = Image::planar({16, 16}, 3);
    Pipeline(look, grey.description(), {{Target::Form::screen}}).render(grey, sink_into(codes));
    EXPECT_THAT(codes.get(8, 8, 1), testing::AllOf(testing::Gt(0.2), testing::Lt(0.92))) << name;
  }
}

}  // namespace
}  // namespace tonemill::test
