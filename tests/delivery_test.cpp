// What a file must hold for the web, a phone or a printer. Other people's programs read what we write.

#include <OpenEXR/ImfStandardAttributes.h>

#include "exr_files.h"
#include "formats/image_file.h"
#include "support.h"

namespace tonemill::test {
namespace {

class Delivery : public InFolder {
 protected:
  Delivery() {
    const auto ramp = [](int x, int y) {
      const double level = std::exp2(x / 12.0 - 7);
      return Triple{level, level * (0.6 + y / 160.0), level * 0.7};
    };
    write_image("ramp.exr", image_of({128, 64}, ramp), {}, 32);
  }

  static void run(const std::string& command) {
    const Outcome outcome = shell(command);
    ASSERT_EQ(outcome.status, 0) << command << "\n" << outcome.err;
  }

  static Image light_of(const std::string& name, const std::string& options = "") {
    run(fmt::format("tonemill render {} --look as-is {} -o light.exr", name, options));
    return read_image("light.exr");
  }

  static std::string tags_of(const std::string& name) { return shell("exiftool -a -s " + name).out; }
};

TEST_F(Delivery, AGainMapJpegIsTheSdrPictureAndRebuildsTheHdrOne) {
  for (const char* look : {"gt7", "balanced", "hable", "aces2"}) {
    run(
        fmt::format("tonemill render ramp.exr --look {} -o plain.jpg -o both.jpg --peak-nits 1000 -o pq.png "
                    "--peak-nits 1000",
                    look));
    EXPECT_EQ(largest_difference(read_image("both.jpg"), read_image("plain.jpg")), 0) << look;
    const Image wanted = light_of("pq.png");
    const Image rebuilt = light_of("both.jpg");
    for (const int x : {30, 60, 90, 120})
      EXPECT_NEAR(rebuilt.get(x, 30, 1) / wanted.get(x, 30, 1), 1, 0.06) << look << x;
  }
  EXPECT_THAT(tags_of("both.jpg"), has_match("NumberOfImages +: 2"));
  EXPECT_THAT(read_file("both.jpg", 1),
              testing::AllOf(HasSubstr("urn:iso:std:iso:ts:21496:-1"), HasSubstr("hdrgm:Version")));
}

TEST_F(Delivery, WithNoLookAGainMapFileGivesEachDisplayItsOwnPicture) {
  run("tonemill render ramp.exr --peak-nits 1000 -o both.jpg");
  run("tonemill render both.jpg -o sdr.png -o pq.png --peak-nits 1000 -o again.jpg --peak-nits 1000");
  EXPECT_EQ(largest_difference(read_image("sdr.png"), read_image("both.jpg")), 0);
  const double light = light_of("both.jpg").get(120, 30, 1);
  EXPECT_GT(light, 3);
  EXPECT_NEAR(light_of("pq.png").get(120, 30, 1), light, 0.01 * light);
  EXPECT_NEAR(light_of("again.jpg").get(120, 30, 1), light, 0.06 * light);
  EXPECT_NEAR(light_of("both.jpg", "--crop 20x20+105+20").get(15, 10, 1), light, 1e-5);
}

TEST_F(Delivery, AScreenshotBecomesAGainMapJpegWithAnyLook) {
  run("tonemill render ramp.exr --peak-nits 1000 -o shot.png");
  const double light = light_of("shot.png").get(110, 30, 1);
  for (const char* options : {"--peak-nits 1000", "--look as-is"}) {
    run(fmt::format("tonemill render shot.png {} -o both.jpg", options));
    EXPECT_FALSE(open_image("both.jpg").signal.is_absolute());
    EXPECT_NEAR(light_of("both.jpg").get(110, 30, 1), light, 0.06 * light) << options;
  }
}

TEST_F(Delivery, EveryOutputSpaceHoldsTheSameColour) {
  write_image("red.exr", flat_image({16, 16}, {1, 0, 0}), {}, 32);
  // sRGB's red in each, from CSS Color 4's conversions.
  const std::map<std::string, Triple> reds{{"display-p3", {0.9175, 0.2003, 0.1386}},
                                           {"adobe-rgb", {0.8586, 0, 0}},
                                           {"prophoto", {0.7022, 0.2757, 0.1036}}};
  for (const auto& [space, codes] : reds) {
    run(fmt::format("tonemill render red.exr --look as-is --no-dither --output-space {} -o named.tif",
                    space));
    EXPECT_THAT(pixel(read_image("named.tif"), 3, 3), is_near(codes, 0.002)) << space;
    EXPECT_THAT(pixel(light_of("named.tif"), 3, 3), is_near({1, 0, 0}, 0.002)) << space;
    run("exiftool -b -ICC_Profile named.tif > own.icc && tonemill render red.exr --look as-is --output-space "
        "own.icc --depth 16 -o own.png");
    EXPECT_THAT(pixel(read_image("own.png"), 3, 3), is_near(codes, 0.003)) << space;
  }
  expect_refusal(shell("tonemill render red.exr --output-space cmyk -o a.tif"), 2, "adobe-rgb");
}

TEST_F(Delivery, EachOutputHasTheOptionsThatFollowIt) {
  run("tonemill render ramp.exr --no-dither -o a.jpg --size 64 --quality 50 -o b.tif --dpi 300 -o c.webp "
      "--size 25% -o d.jxl");
  EXPECT_EQ(open_image("a.jpg").display, (Extent{64, 32}));
  EXPECT_EQ(open_image("c.webp").display, (Extent{32, 16}));
  EXPECT_THAT(tags_of("b.tif"), has_match("XResolution +: 300"));
  run("tonemill render ramp.exr --no-dither --dpi 300 -o alone.tif");
  EXPECT_EQ(read_file("b.tif", 1), read_file("alone.tif", 1));
  EXPECT_LT(largest_difference(read_image("d.jxl"), read_image("b.tif")), 0.04);
  run("mkdir in && cp ramp.exr in/x.exr && cp ramp.exr in/y.exr && tonemill render in -o web/ --format jpg "
      "--size 32 -o print/");
  EXPECT_EQ(open_image("web/y.jpg").display.width, 32);
  EXPECT_EQ(open_image("print/y.png").display.width, 128);
  expect_refusal(shell("tonemill render ramp.exr -o e.png -o e.png"), 1, "both");
  expect_refusal(shell("tonemill render ramp.exr -o e.jpg -o f.png --quality 5"), 2, "--quality");
  EXPECT_FALSE(exists(Path("e.jpg")));
}

TEST_F(Delivery, ACropIsThatPartOfThePicture) {
  EXPECT_EQ(largest_difference(light_of("ramp.exr", "--crop 30x20+50+7"),
                               read_image("ramp.exr").crop(50, 7, {30, 20})),
            0);
  EXPECT_EQ(
      largest_difference(light_of("ramp.exr", "--crop 28x24"), read_image("ramp.exr").crop(50, 20, {28, 24})),
      0);
  expect_refusal(shell("tonemill render ramp.exr --crop 30x20+100+0 -o a.png"), 1, "128 x 64");
}

TEST_F(Delivery, ACutOutKeepsItsAlphaAndItsGlow) {
  write_test_exr("lamp.exr", Imf::Header(96, 96), {"R", "G", "B", "A"}, [](int x, int y, int c) {
    return std::abs(x - 48) < 6 && std::abs(y - 48) < 6 ? (c == 3 ? 1 : 200) : 0;
  });
  run("tonemill render lamp.exr --look gt7 --stage 'bloom intensity=0.2' --no-dither -o cut.png -o black.png "
      "--background black "
      "-o white.png --background white");
  const Image cut = read_image("cut.png");
  ASSERT_EQ(cut.channel_count, 4);
  EXPECT_EQ(cut.get(48, 48, 3), 1);
  EXPECT_LT(cut.get(0, 0, 3), 0.5);
  for (int x = 0; x < 48; x += 4) {
    const double alpha = cut.get(x, 48, 3);
    const double over_black = alpha * cut.get(x, 48, 1);
    EXPECT_NEAR(read_image("black.png").get(x, 48, 1), over_black, 0.008);
    EXPECT_NEAR(read_image("white.png").get(x, 48, 1), over_black + 1 - alpha, 0.008);
  }
  EXPECT_GT(read_image("black.png").get(38, 48, 1), 0.2);
}

TEST_F(Delivery, CreditsSurviveInEveryFormatAndLocationOnlyIfAskedFor) {
  run("tonemill render ramp.exr -o photo.jpg && exiftool -q -overwrite_original -Artist=Maker "
      "-Copyright=Mine -XMP:Title=Dusk "
      "'-DateTimeOriginal=2026:05:04 03:02:01' -GPSLatitude=48.85 -GPSLatitudeRef=N -XMP:GPSLongitude=2.35 "
      "-XMP:City=Paris photo.jpg");
  for (const std::string format : {"jpg", "png", "tif", "webp", "jxl", "avif"}) {
    run("tonemill render photo.jpg -o out." + format);
    const std::string tags = tags_of("out." + format);
    for (const char* kept : {": Maker", ": Mine", ": Dusk", "2026:05:04 03:02:01"})
      EXPECT_THAT(tags, HasSubstr(kept)) << format;
    for (const char* place : {"GPS", "Paris"}) EXPECT_THAT(tags, Not(HasSubstr(place))) << format;
    run("tonemill render photo.jpg --keep-location -o out." + format);
    EXPECT_THAT(tags_of("out." + format), HasSubstr("GPSLatitude")) << format;
  }
}

TEST_F(Delivery, AnExrKeepsItsWindowsAttributesAndOtherLayers) {
  Imf::Header header(Imath::Box2i({0, 0}, {15, 9}), Imath::Box2i({-4, -2}, {19, 11}));
  Imf::addOwner(header, "Mine");
  Imf::addLatitude(header, 48);
  Imf::addTimeCode(header, Imf::TimeCode(1, 2, 3, 4));
  write_test_exr("shot.exr", header, {"R", "G", "B", "Z"}, [](int x, int, int c) { return 10 + x + c; });
  run("tonemill render shot.exr --stage 'exposure stops=1' --codec piz --keep-layers -o out.exr");
  for (const std::string wrong : {"shot.exr --size 8", "shot.exr --crop 4x4", "a.pfm"})
    expect_refusal(
        shell("tonemill render ramp.exr -o a.pfm 2>said; tonemill render --keep-layers -o no.exr " + wrong),
        2, "--keep-layers");
  const ImageFile out = open_image("out.exr");
  EXPECT_EQ(out.display, (Extent{16, 10}));
  EXPECT_EQ(out.data_x, -4);
  EXPECT_EQ(out.timecode, "01:02:03:04");
  EXPECT_EQ(out.stored->read_all().get(0, 0, 0), 2 * open_image("shot.exr").stored->read_all().get(0, 0, 0));
  EXPECT_EQ(largest_difference(open_image("out.exr", "Z").stored->read_all(),
                               open_image("shot.exr", "Z").stored->read_all()),
            0);
  EXPECT_THAT(tags_of("out.exr"),
              testing::AllOf(HasSubstr("PIZ"), HasSubstr(": Mine"), Not(HasSubstr("Latitude"))));
}

TEST_F(Delivery, HdrFilesStateTheirLevels) {
  write_image("two.exr",
              image_of({16, 16},
                       [](int x, int) {
                         return x < 8 ? Triple{4, 1, 1} : Triple{1, 1, 1};
                       }),
              {rec2020}, 32);
  for (const std::string name : {"a.png", "a.avif", "a.mp4", "a.mov"}) {
    run("tonemill render two.exr --set input.primaries=rec2020 --stage 'bt2390 source_peak_nits=1000' "
        "--peak-nits 1000 --no-dither -o " +
        name);
    const std::string facts = shell("tonemill info " + name).out;
    EXPECT_THAT(facts, has_match("max_cll_nits +(80[89]|81[0-6])"))
        << name;  // 4 times 203, to half a 10-bit code.
    EXPECT_THAT(facts, has_match("max_fall_nits +(50[5-9]|510)")) << name;
    EXPECT_THAT(facts, has_match("mastering_peak_nits +1000")) << name;
  }
}

TEST_F(Delivery, ACutFileOfEachKindGetsOneLine) {
  for (const std::string name : {"a.jxl", "a.webp", "a.avif", "a.jpg"}) {
    run(fmt::format("tonemill render ramp.exr {} -o {}", name == "a.jpg" ? "--peak-nits 1000" : "", name));
    const std::string bytes = read_file(name, 1);
    write_file("cut" + name, bytes.substr(0, bytes.size() * 9 / 10));
    expect_refusal(shell("tonemill render cut" + name + " -o out.png"), 1, "cut" + name);
  }
  EXPECT_FALSE(exists(Path("out.png")));
}

TEST_F(Delivery, HeicIsRead) {
  run("tonemill render ramp.exr -o a.png && heif-enc -q 95 a.png -o a.heic && tonemill render a.heic -o "
      "b.png");
  EXPECT_LT(largest_difference(read_image("a.png"), read_image("b.png")), 0.04);
}

TEST_F(Delivery, WatchingConvertsEachArrivalOnceAndGoesOnPastABadOne) {
  const Outcome outcome = shell(R"(mkdir in; cp ramp.exr in/early.exr
    tonemill render in -o in/ --watch --json > told 2> said & watcher=$!
    until_there() { for _ in $(seq 300); do grep -q "$1" told && return; sleep 0.1; done; }
    echo nonsense > in/bad.exr
    head -c 900 ramp.exr > in/slow.exr; until_there early.png; tail -c +901 ramp.exr >> in/slow.exr
    until_there slow.png; until_there bad.exr; kill -TERM $watcher; wait $watcher; cat told)");
  EXPECT_EQ(split(trim(outcome.out), "\n").size(), 3) << outcome.out;
  EXPECT_THAT(outcome.out, has_match("\"failed\",\"input\":\"in/bad.exr"));
  EXPECT_EQ(read_file("in/slow.png", 1), read_file("in/early.png", 1));
}

/// The cases of ../shared/FAULTS.md, section D. Each row is a file and the light at some of its columns'
/// starts.
TEST_F(Delivery, OrdinaryFilesGiveTheirLight) {
  SKIP_WITHOUT_SHARED();
  const auto light_in = [](const std::string& name) {
    return light_of("'" + shared_path("cases/images/" + name).string() + "'");
  };
  const std::map<std::string, Triple> colours{{"named_space.exr", {0.9567, 0.0354, 0.0303}},
                                              {"interop.exr", {0.214, 0.214, 0.214}},
                                              {"composite.exr", {0.4, 0.3, 0.2}},
                                              {"file_output.exr", {0.4, 0.3, 0.2}},
                                              {"bc6h.dds", {1, 0.50049, 0.25049}}};
  for (const auto& [name, colour] : colours)
    EXPECT_THAT(pixel(light_in(name), 0, 0), is_near(colour, 1e-4)) << name;
  const std::vector<double> nits{20 / 203.0, 100 / 203.0, 1, 1000 / 203.0};
  const std::map<std::string, std::vector<double>> steps{{"xbox10.jxr", nits},
                                                         {"pq.jxl", nits},
                                                         {"icc_pq.png", nits},
                                                         {"icc_curve.png", {0.0111, 0.0224, 0.2596}},
                                                         {"gain_map.jpg", {0.216, 1, 4}}};
  for (const auto& [name, levels] : steps) {
    const Image light = light_in(name);
    for (int i = 0; i < std::ssize(levels); ++i) {
      const int x = (2 * i + 1) * light.extent.width / (2 * static_cast<int>(levels.size()));
      EXPECT_NEAR(light.get(x, 0, 1) / levels[i], 1, 0.01) << name << i;
    }
  }
  EXPECT_THAT(pixel(light_in("float24.tif"), 0, 0), is_near({1, 0, 0}, 1e-6));
  expect_refusal(shell("tonemill info '" + shared_path("cases/images/thumbnail_first.dng").string() + "'"), 1,
                 "DNG");
}

}  // namespace
}  // namespace tonemill::test
