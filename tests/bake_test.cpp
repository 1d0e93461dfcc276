#include <tonemill/xbox.h>
#include <atomic>
#include <nlohmann/json.hpp>

#include "exr_files.h"
#include "formats/byte_reader.h"
#include "formats/image_file.h"
#include "jobs/export/bake.h"
#include "look/look_file.h"
#include "support.h"

namespace {
std::atomic<int> allocations = 0;
}  // namespace

// Counted for the whole test program.
[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  ++allocations;
  return std::malloc(size);
}
[[gnu::noinline]] void* operator new(std::size_t size) {
  if (void* memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

namespace tonemill::test {
namespace {

using Baking = InFolder;
using Texels = std::array<std::uint32_t, XboxToneMapper::texel_count>;

Texels texels_in(const Path& path) {
  Texels texels{};
  std::memcpy(texels.data(), read_file(path, 1).substr(148).data(), sizeof texels);
  return texels;
}

Triple codes_in(const Texels& texels, int x, int y, int z) {
  const std::uint32_t word = texels[x + 32 * y + 1024 * z];
  return {static_cast<double>(word & 1023), static_cast<double>(word >> 10 & 1023),
          static_cast<double>(word >> 20 & 1023)};
}

/// The first number after `label` in a report.
double figure(const std::string& report, const std::string& label) {
  return std::stod(report.substr(report.find(label) + label.size()));
}

// The Xbox figures are computed in double from Microsoft's recipe, at a paper white of 200.

TEST_F(Baking, TheXboxTableFollowsTheRecipe) {
  ASSERT_EQ(shell("tonemill bake --look xbox --target xbox --paper-white 200 -o a.dds").status, 0);
  const std::string file = read_file("a.dds", 1);
  EXPECT_EQ(file.size(), 131220);
  for (const auto& [offset, word] : {std::pair{4, 124U},
                                     {8, 0x82100F},
                                     {12, 32},
                                     {16, 32},
                                     {20, 128},
                                     {24, 32},
                                     {28, 1},
                                     {32, 0},
                                     {76, 32},
                                     {80, 4},
                                     {108, 0x1008},
                                     {112, 0x200000},
                                     {128, 24},
                                     {132, 4},
                                     {140, 1}}) {
    EXPECT_EQ(ByteReader(file, "").at(offset, "").u32(), word) << offset;
  }
  const Texels texels = texels_in("a.dds");
  const std::array greys{0,   0,   1,   2,   3,   6,   11,  18,  29,  43,  64,  91,  126, 171, 225, 288,
                         359, 436, 515, 593, 666, 732, 790, 839, 880, 912, 938, 959, 975, 987, 996, 1003};
  for (int i = 0; i < 32; ++i) EXPECT_NEAR(codes_in(texels, i, i, i)[1], greys[i], 1);
  EXPECT_EQ(texels[20 + 32 * 16 + 1024 * 12], 0xC5D50F76);
  EXPECT_THAT(codes_in(texels, 12, 16, 20), is_near({0, 386, 707}, 1));
  EXPECT_EQ(texels[31], 0xC00003FF);

  ASSERT_EQ(shell("tonemill bake --stage hejl --set input.primaries=rec2020 --target xbox -o b.dds").status,
            0);
  EXPECT_THAT(codes_in(texels_in("b.dds"), 20, 16, 12), is_near({1023, 505, 136}, 1));
}

TEST_F(Baking, TheLibraryBakesTheSameAndAllocatesNothing) {
  for (const std::string look : {"xbox", "gt7"}) {
    bake({.look = {.look = look, .set = {"exposure.stops=1.5"}},
          .target = "xbox",
          .output = "a.dds",
          .paper_white_nits = 300});
    XboxToneMapper mapper(look, 300);
    Texels texels{};
    mapper.bake(texels);
    const int before = allocations;
    mapper.set("exposure.stops", 1.5);
    mapper.bake(texels);
    EXPECT_EQ(allocations, before);
    const Texels expected = texels_in("a.dds");
    for (int x = 0; x < std::ssize(texels); ++x)
      ASSERT_THAT(codes_in(texels, x, 0, 0), is_near(codes_in(expected, x, 0, 0), 1));
    EXPECT_THAT(error_of([&] { mapper.set("exposure.stops", 99); }), HasSubstr("from -32 to 32"));
  }
}

TEST_F(Baking, AnHdr10FrameGoesThroughTheTableToItsCapture) {
  write_flat_exr("a.exr",
                 {0.3, 0.3, 0.3});  // GT7 leaves it at 75 cd/m², which Reinhard at 200 takes to 3/11.
  ASSERT_EQ(shell("tonemill bake --look xbox --target xbox -o t.dds && "
                  "tonemill render a.exr --peak-nits 1000 -o hdr.png --sdr both.png --sdr-lut t.dds && "
                  "tonemill render a.exr --peak-nits 1000 -o hdr.dds && tonemill render hdr.png --look t.dds "
                  "-o from_png.png && "
                  "tonemill render hdr.dds --stage 'lut file=t.dds' -o from_dds.png")
                .status,
            0);
  write_file("untagged.dds", read_file("hdr.dds", 1).replace(32, 4, "    "));
  EXPECT_THAT(shell("tonemill render untagged.dds --look xbox-driver -o stand_in.png").err,
              HasSubstr("approximate"));
  EXPECT_EQ(open_image("hdr.dds").signal.describe(), "pq rec2020");
  for (const char* file : {"both.png", "from_png.png", "from_dds.png", "stand_in.png"})
    EXPECT_NEAR(255 * mean_of(read_image(file), 1), 142.6, 1.8) << file;
  expect_refusal(shell("tonemill render a.exr -o b.png --sdr c.png"), 2, "--peak-nits");
  EXPECT_FALSE(exists(Path("b.png")));
}

TEST_F(Baking, StripsHaveTheirEnginesLayouts) {
  for (const auto& [target, extent, x, y] : {std::tuple{"unreal", Extent{256, 16}, 15 + 16 * 3, 6},
                                             {"reshade", {1024, 32}, 31 + 32 * 3, 6},
                                             {"unity", {1024, 32}, 31 + 32 * 3, 25},
                                             {"fromsoft", {16, 256}, 15, 6 + 16 * 3}}) {
    const Notes report = bake({.look = {.stage = {"exposure"}}, .target = target, .output = "a.png"});
    const double steps = std::min(extent.width, extent.height) - 1;
    EXPECT_EQ(read_image("a.png").extent, extent);
    EXPECT_THAT(pixel(read_image("a.png"), x, y), is_near({1, 6 / steps, 3 / steps}, 0.5 / 255)) << target;
    EXPECT_LT(figure(report[6].message.text, "worst "), 0.5);
  }
}

TEST_F(Baking, TheShaperKeepsShadowsAndHighlights) {
  for (const auto& [name, unit] : {std::pair{"reinhard", 1.0}, {"praxis", 39321.6}}) {
    for (const std::string target : {"cube", "clf"}) {
      bake({.look = {.look = name}, .target = target, .output = "a." + target, .size = 65});
      const Image greys = image_of({80, 1}, [u = unit](int x, int) {
        const double light = u * std::exp2(x / 4.0 - 12);
        return Triple{light, light, light};
      });
      EXPECT_LE(255 * largest_difference(render_codes(look_of({"lut file=a." + target}), greys),
                                         render_codes(built_in_look(name), greys)),
                3)
          << name;
    }
  }
}

TEST_F(Baking, MaxErrorGrowsTheTableOrFails) {
  const std::string bake = "tonemill bake --look hable --target cube -o a.cube";
  const double worst = figure(shell(bake).out, "worst ");
  const std::string grown = shell(fmt::format("{} --max-error {}", bake, 0.7 * worst)).out;
  EXPECT_GT(figure(grown, "a.cube: "), 33);
  EXPECT_LE(figure(grown, "worst "), 0.7 * worst);
  expect_refusal(shell("tonemill bake --look hable --target unreal -o b.png --max-error 0.001"), 1,
                 "nothing was written");
  EXPECT_EQ(files_here(), Names{"a.cube"});
}

TEST_F(Baking, ALookForOtherUnitsIsRefusedWhereItsTableWouldBeBlack) {
  for (const char* target : {"xbox -o a.dds", "xbox --paper-white 200 -o a.dds", "unreal -o a.png"})
    expect_refusal(shell(std::string("tonemill bake --look praxis --target ") + target), 2, "nearly black");
  EXPECT_EQ(shell("tonemill bake --look praxis --target cube -o a.cube && tonemill bake --look praxis --set "
                  "exposure.ev100=unset "
                  "--paper-white 200 --target xbox -o a.dds")
                .status,
            0);
}

TEST_F(Baking, AConsolesScreenshotGoesThroughATable) {
  SKIP_WITHOUT_SHARED();
  ASSERT_EQ(shell(fmt::format("tonemill bake --look xbox --target xbox -o t.dds && tonemill render '{}' "
                              "--look t.dds -o a.exr",
                              shared_path("cases/images/xbox10.jxr").string()))
                .status,
            0);
  const Image capture = read_image("a.exr");
  int stripe = 0;
  for (const double nits : {20, 100, 203, 1000})
    EXPECT_NEAR(capture.get((2 * stripe++ + 1) * capture.extent.width / 8, 0, 1), nits / (200 + nits), 0.004);
}

TEST_F(Baking, SpatialStagesAreRefusedAndMetersFrozen) {
  const std::string bake = "tonemill bake --look elden-ring --target cube -o a.cube";
  expect_refusal(shell(bake), 2, "fromsoft.bloom: it needs neighbouring pixels");
  EXPECT_THAT(shell(bake + " --skip-spatial --metered 2").out,
              testing::AllOf(HasSubstr("frozen at +2 stops"), HasSubstr("fromsoft.bloom: left out")));
}

TEST_F(Baking, OutsideReadersAgreeWithUs) {
  const Image codes = random_image({32, 32}, -4, 0);
  write_image("in.png", codes, {.transfer = Transfer::srgb}, 16);
  for (const std::string target : {"clf", "cube"}) {
    bake({.target = target, .output = "a." + target, .shaper = "log"});
    const std::string printed = shell(fmt::format("ociochecklut a.{} 0.3 0.5 0.7", target)).out;
    const auto numbers = words(printed, " \n");
    ASSERT_EQ(numbers.size(), 3) << printed;
    EXPECT_THAT(
        eval({"lut space=raw file=a." + target}, {0.3, 0.5, 0.7}),
        is_near({*parse_number(numbers[0]), *parse_number(numbers[1]), *parse_number(numbers[2])}, 2e-3))
        << "it reads .cube trilinearly";
  }
  ASSERT_EQ(
      shell("ffmpeg -v error -i in.png -vf format=rgb48le,lut3d=a.cube:interp=tetrahedral out.png").status,
      0);
  EXPECT_LT(largest_difference(read_image("out.png"),
                               render_values(look_of({"lut space=raw file=a.cube"}), read_image("in.png"))),
            1e-4);
}

TEST_F(Baking, ACubeOfAToneMapperTakesLinearLightInAnotherProgram) {
  bake({.look = {.look = "gt7"}, .target = "cube", .output = "gt7.cube"});
  EXPECT_NEAR(*parse_number(words(shell("ociochecklut gt7.cube 0.18 0.18 0.18").out, " \n").at(0)), 0.461,
              0.003);
}

TEST_F(Baking, UnitysTableTakesItsLogAndGivesLightAtItsOwnSize) {
  const std::string bake = "tonemill bake --look reinhard --target unity-hdr -o a.cube";
  EXPECT_THAT(shell(bake).out, HasSubstr("Grading LUT Size to 32"));
  for (const double light : {0.02, 0.18, 4.0}) {
    const double code = 0.244161 * std::log10(5.555556 * light + 0.047996) + 0.386036;  // Unity's Color.hlsl.
    const std::string printed = shell(fmt::format("ociochecklut a.cube {0} {0} {0}", code)).out;
    EXPECT_NEAR(*parse_number(words(printed, " \n").at(0)) / (light / (1 + light)), 1, 0.02);
  }
  expect_refusal(shell(bake + " --max-error 0.01"), 1, "even at size 32");
}

TEST_F(Baking, GodotsEntriesLieAtTheirTexelsCentres) {
  ASSERT_EQ(shell("tonemill bake --stage exposure --target godot -o a.png").status, 0);
  const Image strip = read_image("a.png");
  EXPECT_THAT(pixel(strip, 64 * 63 + 10, 0), is_near({10.5 / 64, 0, 1}, 0.51 / 255));
}

TEST_F(Baking, ALogInputsPrimariesCanBeChosen) {
  ASSERT_EQ(shell("tonemill bake --stage srgb --target cube --size 65 --shaper logc3 --shaper-primaries "
                  "rec709 -o a.cube")
                .status,
            0);
  // By ARRI's figures for EI 800, 0.391 is mid grey and 0.0928 black.
  EXPECT_THAT(eval({"lut space=raw file=a.cube"}, {0.391, 0.0928, 0.0928}), is_near({0.461, 0, 0}, 0.01));
  EXPECT_THAT(eval({"lut file=a.cube"}, {0.18, 0, 0}), is_near({0.18, 0, 0}, 0.002));
}

TEST_F(Baking, AnOcioViewGivesTheLooksPictureInItsOwnConfigAndInAnothers) {
  write_image("in.exr", random_image({32, 32}, -3, 1), {}, 32);
  ASSERT_EQ(shell("tonemill bake --look hable --target ocio -o theirs/config.ocio && tonemill bake --look "
                  "gt7 --target ocio --size 127 --base theirs/config.ocio -o ours/config.ocio")
                .status,
            0);
  const std::array<std::array<const char*, 2>, 3> views{
      {{"sRGB 'Tonemill gt7'", "gt7"},
       {"Rec.2100-PQ 'Tonemill gt7'", "gt7 --peak-nits 1000"},
       {"sRGB 'Tonemill hable'", "hable"}}};
  for (const auto& [view, look] : views) {
    const Outcome converted =
        shell(fmt::format("OCIO=ours/config.ocio ocioconvert --view in.exr 'Linear Rec.709' out.exr {} && "
                          "tonemill render in.exr --look {} --depth 16 --no-dither -o own.png",
                          view, look));
    ASSERT_EQ(converted.status, 0) << converted.out << converted.err;
    EXPECT_LE(255 * largest_difference(read_image("out.exr"), read_image("own.png")), 2) << view;
  }
  expect_refusal(shell("tonemill bake --target ocio --size 129 -o large.ocio"), 2, "from 2 to 127");
  EXPECT_EQ(shell("ociocheck --iconfig ours/config.ocio").status, 0);
}

using Compare = InFolder;

TEST_F(Compare, TwoImagesGiveFiguresAndAMap) {
  write_image("a.png", flat_image({10, 10}, {0.4, 0.4, 0.4}), {.transfer = Transfer::pq}, 16);
  write_image("b.png",
              image_of({10, 10},
                       [](int x, int) {
                         return x < 5 ? Triple{0.4, 0.4, 0.4} : Triple{0.6, 0.6, 0.6};
                       }),
              {.transfer = Transfer::pq}, 16);
  const auto figures = nlohmann::json::parse(shell("tonemill compare a.png b.png --json -o map.png").out);
  EXPECT_NEAR(figures["codes"]["max"], 51, 1e-3);
  EXPECT_NEAR(figures["delta_e_itp"]["mean"], 720 * 0.2 / 2, 1e-2);
  EXPECT_NEAR(figures["psnr_db"], 16.99, 1e-2);
  EXPECT_EQ(read_image("map.png").get(0, 0, 0), 0);
  EXPECT_EQ(read_image("map.png").get(9, 0, 0), 1);
}

TEST_F(Compare, ASheetHoldsEachLookAndAPlotItsCurve) {
  write_flat_exr("a.exr", {1, 1, 1}, 300, 100);
  ASSERT_EQ(shell("tonemill compare a.exr --look reinhard --look gt7 -o sheet.png && tonemill compare --look "
                  "reinhard -o plot.png")
                .status,
            0);
  EXPECT_NEAR(255 * read_image("sheet.png").get(100, 50, 0), 188, 0.5);
  EXPECT_NEAR(255 * read_image("sheet.png").get(500, 50, 0), 236, 0.5);
  EXPECT_GT(mean_of(read_image("sheet.png").crop(12, 118, {100, 20}), 0), 0.15) << "a label";
  EXPECT_GT(read_image("plot.png").get(80 + 480, 80 + 512 - 219, 2), 0.6) << "0.18 comes out at 0.427";
}

}  // namespace
}  // namespace tonemill::test
