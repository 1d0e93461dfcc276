#include <OpenEXR/ImfChannelList.h>
#include <OpenEXR/ImfDeepImageIO.h>
#include <OpenEXR/ImfPartType.h>
#include <rapidcheck.h>
#include <zlib.h>

#include <cmath>
#include <random>

#include <algorithm>
#include <map>

#include "exr_files.h"
#include "formats/huffman.h"
#include "sequence_files.h"
#include "support.h"

namespace tonemill::test {
namespace {

using Defaults = WithFrames;

TEST_F(Defaults, ContentDecidesTheFormatAndCaseDoesNotMatter) {
  write_flat_exr("render.PNG", {0.5, 0.25, 2});
  run("tonemill render render.PNG --look as-is -o OUT.EXR");
  EXPECT_EQ(pixel(read_image("OUT.EXR"), 0, 0), (Triple{0.5, 0.25, 2}));
}

TEST_F(Defaults, DeepSamplesAreFlattenedNearestFirstInLinesAndTiles) {
  Imf::DeepImage deep(Imath::Box2i({-3, 5}, {40, 44}));
  const std::map<std::string, std::array<float, 2>> samples{
      {"R", {1, 0}}, {"G", {0, 0.25}}, {"B", {0, 0}}, {"A", {1, 0.25}}, {"Z", {9, 2}}};
  for (const auto& [name, values] : samples) deep.insertChannel(name, Imf::FLOAT);
  deep.level().sampleCounts().set(37, 43, 2);
  for (const auto& [name, values] : samples)
    std::ranges::copy(values, deep.level().typedChannel<float>(name).at(37, 43));
  Imf::Header header(deep.dataWindow(), deep.dataWindow());
  header.compression() = Imf::ZIPS_COMPRESSION;
  Imf::saveDeepScanLineImage("lines.exr", header, deep);
  header.setTileDescription(Imf::TileDescription(16, 16));
  Imf::saveDeepTiledImage("tiles.exr", header, deep);
  for (const char* name : {"lines.exr", "tiles.exr"}) {
    const Image flat = read_image(name);
    EXPECT_EQ(pixel(flat, 40, 38), (Triple{0.75, 0.25, 0})) << name;
    EXPECT_EQ(flat.get(40, 38, alpha_channel), 1);
    EXPECT_EQ(flat.get(39, 38, alpha_channel), 0);
  }
}

TEST_F(Defaults, PaddingLeavesHalvesAsTheyAre) {
  write_test_exr(
      "in.exr", Imf::Header(Imath::Box2i({0, 0}, {3, 39}), Imath::Box2i({0, 0}, {3, 19})), {"R", "G", "B"},
      [](int, int, int) { return NAN; }, Imf::HALF);
  const Image whole = open_image("in.exr").picture()->read_all();
  EXPECT_EQ(whole.channels[0].sample, Sample::f16);
  EXPECT_TRUE(std::isnan(whole.get(3, 19, 1)));
  EXPECT_EQ(pixel(whole, 3, 20), Triple{});
}

TEST_F(Defaults, AWriteThatALibraryLetFailIsNotCommitted) {
#ifdef _WIN32
  GTEST_SKIP() << "skipped: under wine, reading a stream that is for writing sets no error";
#endif
  AtomicFile file("out.png");
  EXPECT_EQ(std::fgetc(file.stream()), EOF);  // Reading a stream that is for writing sets its error.
  EXPECT_THAT(error_of([&] { file.commit(); }), HasSubstr("cannot write out.png"));
  EXPECT_FALSE(exists(Path("out.png")));
}

TEST_F(Defaults, PaddingIsNotMeteredAndThePixelAspectIsHonoured) {
  const Imf::Header header(Imath::Box2i({0, 0}, {199, 99}), Imath::Box2i({10, 10}, {29, 19}), 2);
  write_test_exr("in.exr", header, {"R", "G", "B"}, [](int, int, int) { return 0.72; });
  EXPECT_THAT(run("tonemill render in.exr --exposure auto -o out.exr").err,
              HasSubstr("the meter chose -2.00 stops"));
  EXPECT_NEAR(open_image("out.exr").pixel_aspect, 2, 1e-5);
  run("tonemill render in.exr -o out.png");  // Viewers take a PNG's pixels for square.
  EXPECT_EQ(open_image("out.png").display, (Extent{400, 100}));
  EXPECT_EQ(open_image("out.png").pixel_aspect, 1);
}

TEST_F(Defaults, HugeAndNonFiniteSamplesSpoilNeitherMeterNorResizeNorBloom) {
  write_test_exr("in.exr", Imf::Header(256, 64), {"R", "G", "B"}, [](int x, int y, int) {
    return y == 0 && x < 4 ? std::array<double, 4>{NAN, HUGE_VAL, -HUGE_VAL, 3e38}[x] : 0.18;
  });
  const std::string err =
      run("tonemill render in.exr --stage auto_exposure --stage bloom --size 50% --depth 16 -o out.exr").err;
  EXPECT_THAT(err, testing::AllOf(HasSubstr("9 samples were not finite"),
                                  testing::ContainsRegex("chose [-+]0.00 stops")));
  EXPECT_TRUE(std::isfinite(mean_of(read_image("out.exr"), 0)));
}

TEST_F(Defaults, NegativeValuesLastThroughAGamutConversion) {
  write_flat_exr("in.exr", {1.6605, -0.1246, -0.0182});  // Rec.2020's red, by ITU-R BT.2407.
  run("tonemill render in.exr --stage 'primaries to=rec2020' -o out.exr");
  EXPECT_THAT(pixel(read_image("out.exr"), 0, 0), is_near({1, 0, 0}, 2e-4));
}

TEST_F(Defaults, AFamilysNameAloneIsAnsweredWithItsVariants) {
  for (const char* family : {"aces", "agx"})
    expect_refusal(shell(fmt::format("tonemill explain --look {}", family)), 2, fmt::format("{}-", family));
}

TEST_F(Defaults, BlueVariesFastestIn3dlAndSpi3dRowsCarryTheirPlace) {
  std::string three_dl = "0 341 682 1023\n";
  std::string spi = "SPILUT 1.0\n3 3\n2 2 2\n";
  for (int i = 0; i < 64; ++i)
    three_dl += fmt::format("{} {} {}\n", 1365 * (i / 16), 1365 * (i / 4 % 4), 1365 * (i % 4));
  for (const int i : {5, 2, 7, 0, 3, 6, 1, 4})
    spi += fmt::format("{0} {1} {2} {0} {1} {2}\n", i & 1, i >> 1 & 1, i >> 2);
  write_file("a.3DL", three_dl);
  write_file("a.spi3d", spi);
  for (const char* name : {"a.3DL", "a.spi3d"})
    EXPECT_THAT(eval({fmt::format("lut space=raw file={}", name)}, {0.9, 0.5, 0.1}),
                is_near({0.9, 0.5, 0.1}, 1e-6))
        << name;
}

TEST(Huffman, ZlibInflatesItsPiecesJoined) {
  check_property(
      [] {
        std::mt19937 random(*rc::gen::arbitrary<unsigned>());
        std::vector<std::uint8_t> bytes(*rc::gen::inRange(26000, 40000));
        const int spread = *rc::gen::inRange(3, 257);
        for (std::size_t i = 0; i < bytes.size(); ++i) {
          if (random() % 500 == 0) i += random() % 700;  // Zeros.
          if (i < bytes.size()) bytes[i] = random() % 3000 == 0 ? random() : random() % spread;
        }
        const ConstBytes all(bytes);
        const std::string joined = std::string(deflate_noise(all.first(13000), false).value().text())
                                       .append(deflate_noise(all.subspan(13000), true).value().text());
        std::string stream = "\x78\x01" + joined;
        for (const int shift : {24, 16, 8, 0})
          stream += static_cast<char>(adler32(1, bytes.data(), bytes.size()) >> shift);
        std::vector<std::uint8_t> back(bytes.size());
        uLongf size = back.size();
        RC_ASSERT(uncompress(back.data(), &size, reinterpret_cast<const Bytef*>(stream.data()),
                             stream.size()) == Z_OK);
        RC_ASSERT(back == bytes);
      },
      50);
}

}  // namespace
}  // namespace tonemill::test
