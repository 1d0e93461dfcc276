#include <OpenEXR/ImfRgbaFile.h>
#include <OpenEXR/ImfStandardAttributes.h>

#include "exr_files.h"
#include "formats/byte_reader.h"
#include "formats/exr/layers.h"
#include "formats/image_file.h"
#include "jobs/render.h"
#include "support.h"

namespace tonemill::test {
namespace {

using Exr = InFolder;

const Names rgb_channels{"R", "G", "B"};

double ramp(int x, int y, int channel) { return (x + 2 * y + 16 * channel + 32) / 256.0; }

Image ramp_image(Extent extent) {
  return image_of(extent, [](int x, int y) { return Triple{ramp(x, y, 0), ramp(x, y, 1), ramp(x, y, 2)}; });
}

Image read_picture(const Path& path) { return open_image(path).picture()->read_all(); }

TEST_F(Exr, ReadsEveryCodecInLinesAndTiles) {
  for (int codec = 0; codec < Imf::NUM_COMPRESSION_METHODS; ++codec) {
    for (const int form : {0, 1, 2, 3}) {
      Imf::Header header(67, 301);
      header.compression() = static_cast<Imf::Compression>(codec);
      if (form == 1) header.lineOrder() = Imf::DECREASING_Y;
      if (form == 2) header.setTileDescription({20, 12});
      write_test_exr("a.exr", header, {"R", "G", "B", "Z"}, ramp, form == 3 ? Imf::FLOAT : Imf::HALF);
      const bool is_lossy = codec >= Imf::B44_COMPRESSION && codec <= Imf::DWAB_COMPRESSION;
      EXPECT_LE(largest_difference(read_picture("a.exr"), ramp_image({67, 301})), is_lossy ? 0.05 : 0)
          << codec << ' ' << form;
    }
  }
}

TEST_F(Exr, ScanLinesIgnoreAStrayTileSize) {
  for (const unsigned side : {0U, 5U}) {
    Imf::Header header(67, 40);
    // The library will not write such a file, so the attribute replaces a string of its length.
    std::string size;
    append_bytes(size, {side, side});
    header.insert("standIn", Imf::StringAttribute(size + '\0'));
    write_test_exr("a.exr", header, rgb_channels, ramp);
    std::string bytes = read_file("a.exr", 1);
    write_file("a.exr", bytes.replace(bytes.find("standIn"), 14, "tiles\0tiledesc", 14));
    EXPECT_EQ(largest_difference(read_picture("a.exr"), ramp_image({67, 40})), 0);
  }
}

TEST_F(Exr, CropsAndPadsToTheDisplayWindow) {
  const Imath::Box2i display({-5, -5}, {34, 74});
  for (const Imath::V2i& corner : {Imath::V2i(-20, -18), Imath::V2i(3, 7), Imath::V2i(500, -500)}) {
    write_test_exr("a.exr", {display, {corner, corner + Imath::V2i(49, 49)}}, rgb_channels, ramp);
    const Image expected = image_of({40, 80}, [&](int x, int y) {
      const Imath::V2i at = Imath::V2i(x, y) + display.min - corner;
      return at.x >= 0 && at.x < 50 && at.y >= 0 && at.y < 50
                 ? Triple{ramp(at.x, at.y, 0), ramp(at.x, at.y, 1), ramp(at.x, at.y, 2)}
                 : Triple{};
    });
    EXPECT_EQ(largest_difference(read_picture("a.exr"), expected), 0);
  }
}

TEST_F(Exr, HonoursChromaticitiesAndTheirOverride) {
  const std::array red_in_acescg{0.613097, 0.070194, 0.020616};
  Imf::Header header(2, 2);
  const auto red = [&](int, int, int c) { return red_in_acescg[c]; };
  write_test_exr("untagged.exr", header, rgb_channels, red);
  Imf::addChromaticities(header, {{0.713, 0.293}, {0.165, 0.83}, {0.128, 0.044}, {0.3217, 0.3377}});
  write_test_exr("tagged.exr", header, rgb_channels, red);
  for (const char* input : {"tagged.exr", "untagged.exr --input-space ACEScg"}) {
    EXPECT_THAT(shell(fmt::format("tonemill render {} --stage exposure -o b.exr", input)).err,
                HasSubstr("linear acescg"));
    EXPECT_THAT(pixel(read_picture("b.exr"), 0, 0), is_near({1, 0, 0}, 1e-5));
  }
  Imf::addChromaticities(header, {{0, 0}, {0, 0}, {0, 0}, {0, 0}});
  write_test_exr("zero.exr", header, rgb_channels, red);
  expect_refusal(shell("tonemill render zero.exr -o b.png"), 1, "do not form a colour space");
}

TEST_F(Exr, WhatWeWriteOpenExrReads) {
  write_test_exr("a.exr", {33, 50, 2}, {"R", "G", "B", "A"},
                 [](int x, int y, int c) { return c == 3 ? 0.5 : ramp(x, y, c); });
  for (const int bits : {16, 32}) {
    render({{"a.exr"},
            "b.EXR",
            {.look = {.stage = {"exposure stops=1", "primaries to=rec709"}}, .output = {.depth = bits}}});
    Imf::RgbaInputFile file("b.EXR");
    std::vector<Imf::Rgba> pixels(std::size_t{33} * 50);
    file.setFrameBuffer(pixels.data(), 1, 33);
    file.readPixels(0, 49);
    EXPECT_EQ(file.header().channels()["G"].type, bits == 16 ? Imf::HALF : Imf::FLOAT);
    EXPECT_EQ(file.pixelAspectRatio(), 2);
    EXPECT_EQ(Imf::chromaticities(file.header()), Imf::Chromaticities());
    for (int i = 0; i < 33 * 50; ++i) {
      ASSERT_EQ(pixels[i].b, 2 * ramp(i % 33, i / 33, 2));
      ASSERT_EQ(pixels[i].a, 0.5);
    }
  }
}

TEST_F(Exr, ATruncatedFileIsAnErrorWhereverItEnds) {
  write_test_exr("whole.exr", {40, 40}, rgb_channels, ramp);
  const std::string whole = read_file("whole.exr", 1);
  for (std::size_t size = 0; size < whole.size(); size += 13) {
    write_file("cut.exr", whole.substr(0, size));
    EXPECT_THAT(error_of([] { render({{"cut.exr"}, "b.png"}); }), testing::StartsWith("cut.exr: ")) << size;
  }
  EXPECT_EQ(files_here(), (Names{"cut.exr", "whole.exr"}));
}

TEST_F(Exr, AWindowPastTheLimitIsRefused) {
  write_flat_exr("a.exr", {1, 1, 1});
  for (const std::string window : {"dataWindow", "displayWindow"}) {
    std::string bytes = read_file("a.exr", 1);
    const std::array<std::int32_t, 2> corner{99999, 99999};
    std::memcpy(&bytes[bytes.find(window) + window.size() + 19], corner.data(), sizeof corner);
    write_file("huge.exr", bytes);
    expect_refusal(shell("ulimit -t 5; tonemill render huge.exr -o b.png"), 1,
                   "100000 x 100000, past the limit");
  }
}

std::string chosen(const std::vector<ExrPart>& parts, const std::optional<std::string>& name = {}) {
  std::string channels;
  const std::string error =
      error_of([&] { channels = join(choose_layer(find_layers(parts), name).channels, " "); });
  return channels.empty() ? error : channels;
}

TEST(ExrLayers, ThePictureIsChosenByName) {
  EXPECT_EQ(chosen({{"", {"A", "B", "G", "R", "AO.R", "AO.G", "AO.B"}}}), "R G B");
  EXPECT_EQ(
      chosen(
          {{"", {"V 1.AO.R", "V 1.AO.G", "V 1.AO.B", "V 1.Combined.R", "V 1.Combined.G", "V 1.Combined.B"}}}),
      "V 1.Combined.R V 1.Combined.G V 1.Combined.B");
  EXPECT_EQ(chosen({{"depth", {"Z"}}, {"spec", {"r", "g", "b"}}, {"beauty", {"red", "green", "blue"}}}),
            "red green blue");
  EXPECT_EQ(
      chosen({{"", {"N.X", "N.Y", "N.Z", "c1.R", "c1.G", "c1.B", "crypto00.R", "crypto00.G", "crypto00.B"}}}),
      "c1.R c1.G c1.B");
  EXPECT_EQ(chosen({{"", {"Y", "A", "Z"}}}), "Y");
  EXPECT_EQ(chosen({{"", {"G"}}}), "G");
}

TEST(ExrLayers, NothingIsGuessed) {
  EXPECT_THAT(chosen({{"", {"A", "Z"}}}), HasSubstr("no colour channels"));
  EXPECT_THAT(chosen({{"", {"a1.R", "a1.G", "a1.B", "b1.R", "b1.G", "b1.B"}}}),
              HasSubstr("among a1, b1; choose one with the option layer"));
}

TEST(ExrLayers, ANameFindsALayerAChannelOrAView) {
  const std::vector<ExrPart> parts{
      {"",
       {"R", "G", "B", "Z", "V.Spec.R", "V.Spec.G", "V.Spec.B", "right.R", "right.G", "right.B"},
       "",
       {"left", "right"}}};
  EXPECT_EQ(chosen(parts), "R G B");
  EXPECT_EQ(chosen(parts, "spec"), "V.Spec.R V.Spec.G V.Spec.B");
  EXPECT_EQ(chosen(parts, "Z"), "Z");
  EXPECT_EQ(chosen(parts, "right"), "right.R right.G right.B");
  EXPECT_THAT(chosen(parts, "V.Spex"), HasSubstr("did you mean 'V.Spec'?"));
}

}  // namespace
}  // namespace tonemill::test
