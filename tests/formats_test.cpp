#include <rapidcheck.h>

#include <map>

#include "exr_files.h"
#include "formats/byte_reader.h"
#include "formats/image_file.h"
#include "formats/orientation.h"
#include "formats/pfm.h"
#include "formats/radiance.h"
#include "support.h"

namespace tonemill::test {
namespace {

using namespace std::string_literals;

class Formats : public InFolder {
 protected:
  /// 16 x 8, with each quarter in a colour of its own.
  static Triple quarter(int x, int y) { return {x < 8 ? 0.1 : 0.8, y < 4 ? 0.2 : 0.6, 0.4}; }
  static Image quarters() { return image_of({16, 8}, quarter); }

  static void run(const std::string& command) {
    const Outcome outcome = shell(command);
    ASSERT_EQ(outcome.status, 0) << command << "\n" << outcome.err;
  }
};

std::string radiance(const std::string& header, const std::string& pixels) {
  return "#?RADIANCE\n" + header + "\n" + pixels;
}

TEST(Radiance, ReadsEveryOrderOfRows) {
  const std::string pixels = "\x01\0\0\x88\x02\0\0\x88\x03\0\0\x88\x04\0\0\x88\x05\0\0\x88\x06\0\0\x88"s;
  const std::map<std::string, std::vector<double>> top_rows{
      {"-Y 2 +X 3", {1, 2, 3}}, {"+Y 2 +X 3", {4, 5, 6}}, {"-Y 2 -X 3", {3, 2, 1}}, {"+Y 2 -X 3", {6, 5, 4}},
      {"+X 2 -Y 3", {1, 4}},    {"+X 2 +Y 3", {3, 6}},    {"-X 2 -Y 3", {4, 1}},    {"-X 2 +Y 3", {6, 3}}};
  for (const auto& [size, expected] : top_rows) {
    const Image image = parse_radiance(radiance("\n" + size, pixels)).stored->read_all();
    ASSERT_EQ(image.extent.width, std::ssize(expected)) << size;
    for (int x = 0; x < image.extent.width; ++x) EXPECT_EQ(image.get(x, 0, 0), expected[x]) << size;
  }
}

TEST(Radiance, ReadsBothRunLengthForms) {
  const std::string split = "\2\2\0\x08\x88\x40\x88\x20\x04\1\2\3\4\x84\x09\x88\x81"s;
  EXPECT_EQ(pixel(parse_radiance(radiance("\n-Y 1 +X 8", split)).stored->read_all(), 7, 0),
            (Triple{0.5, 0.25, 9 / 128.0}));
  const std::string repeats = "\x40\x20\x10\x81\1\1\1\3\1\1\1\1"s;  // One pixel, three more, then 256.
  EXPECT_EQ(pixel(parse_radiance(radiance("\n-Y 1 +X 260", repeats)).stored->read_all(), 259, 0),
            (Triple{0.5, 0.25, 0.125}));
}

TEST_F(Formats, RadianceIsDividedByItsExposuresAndIgnoresZeroPrimaries) {
  write_file("in.HDR", radiance("EXPOSURE=2\r\nPRIMARIES=0 0 0 0 0 0 0 0\nEXPOSURE= 4e0\n\n-Y 1 +X 1",
                                "\x80\x40\x20\x84"));
  run("tonemill render in.HDR --look as-is -o out.exr");
  EXPECT_EQ(pixel(read_image("out.exr"), 0, 0), (Triple{1, 0.5, 0.25}));
}

TEST(Pfm, StartsAtTheBottomInEitherByteOrder) {
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    std::string bytes = order == std::endian::little ? "Pf\n1 2\n-1.0\n" : "Pf\r\n1 2\r\n1\r\n";
    append_bytes(bytes, {0.25F, 1000.0F}, order);
    const Image image = parse_pfm(bytes).stored->read_all();
    EXPECT_EQ(pixel(image, 0, 0), (Triple{1000, 1000, 1000}));
    EXPECT_EQ(pixel(image, 0, 1), (Triple{0.25, 0.25, 0.25}));
  }
}

TEST(Radiance, AndPfmSurviveDamage) {
  check_property([] {
    error_of([] {
      std::ignore = parse_radiance(damaged(radiance(
                                       "EXPOSURE=2\n\n-Y 2 +X 8",
                                       "\2\2\0\x08\x88\x40\x88\x20\x88\1\x88\x81\x40\x20\x10\x81\1\1\1\7"s)))
                        .stored->read_all();
    });
    error_of([] {
      std::ignore = parse_pfm(damaged("PF\n2 1\n-1.0\n" + std::string(24, 'a'))).stored->read_all();
    });
  });
}

TEST_F(Formats, FfmpegReadsWhatWeWriteAndWeReadWhatItWrites) {
  write_image("in.png", quarters(), {.transfer = Transfer::srgb}, 16);
  for (const char* name : {"a.tif -pix_fmt rgb48le", "b.tif -pix_fmt rgba -compression_algo lzw",
                           "c.jpg -pix_fmt yuvj444p -q:v 1"}) {
    const std::string file(words(name)[0]);
    run(fmt::format("ffmpeg -v error -i in.png {} {}", name + file.size(), file));
    EXPECT_THAT(pixel(read_image(file), 13, 1), is_near(quarter(13, 1), 0.012)) << file;
  }
  write_image("in.exr", quarters(), {}, 32);
  run("tonemill render in.exr --look as-is -o out.pfm && ffmpeg -v error -i out.pfm theirs.pfm");
  EXPECT_LT(largest_difference(read_image("out.pfm"), quarters()), 1e-7);
  EXPECT_EQ(read_file("out.pfm", 1).substr(0, 13), "PF\n16 8\n-1.0\n");
  EXPECT_LT(largest_difference(read_image("theirs.pfm"), quarters()), 1e-7);
}

TEST_F(Formats, APfmHoldsRec709SinceItHasNoTags) {
  write_image("in.exr", flat_image({2, 2}, {1, 0, 0}), {.primaries = rec2020}, 32);
  run("tonemill render in.exr --look as-is --set input.primaries=rec2020 -o out.pfm");
  EXPECT_THAT(pixel(read_image("out.pfm"), 0, 0),
              is_near({1.6605, -0.1246, -0.0182}, 1e-4));  // ITU-R BT.2407.
}

TEST_F(Formats, EachOutputReadsBackWithItsTag) {
  const std::vector<std::tuple<std::string, Signal, int, double>> cases{
      {"a.tif", {.primaries = p3_d65, .transfer = Transfer::srgb}, 16, 1e-4},
      {"b.tif", {.primaries = rec2020}, 32, 1e-7},
      {"c.jpg", {.primaries = p3_d65, .transfer = Transfer::srgb}, 8, 0.02},
      {"d.avif", {.primaries = rec2020, .transfer = Transfer::pq}, 10, 0.01},
      {"e.avif", {.primaries = rec2020, .transfer = Transfer::hlg}, 10, 0.01}};
  for (const auto& [name, signal, bits, tolerance] : cases) {
    write_image(name, quarters(), signal, bits);
    EXPECT_EQ(open_image(name).signal.describe(), signal.describe());
    EXPECT_LT(largest_difference(read_image(name), quarters()), tolerance) << name;
  }
  const std::string probe =
      "ffprobe -v error -of csv=p=0 -show_entries "
      "stream=pix_fmt,color_range,color_space,color_transfer,color_primaries ";
  EXPECT_EQ(shell(probe + "d.avif").out, "yuv444p10le,pc,bt2020nc,smpte2084,bt2020\n");
  EXPECT_EQ(shell(probe + "e.avif").out, "yuv444p10le,pc,bt2020nc,arib-std-b67,bt2020\n");
}

TEST_F(Formats, AJpegIsTurnedAsItsExifSays) {
  write_image("in.jpg", quarters(), {.transfer = Transfer::srgb}, 8);
  const std::string exif =
      "\xFF\xE1\0\x22"
      "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0"s;
  write_file("phone.jpg", read_file("in.jpg", 1).insert(2, exif));
  const Image upright = read_image("phone.jpg");  // Code 6: the stored top row is the right-hand side.
  ASSERT_EQ(upright.extent, (Extent{8, 16}));
  EXPECT_THAT(pixel(upright, 7, 0), is_near(quarter(0, 0), 0.02));
  EXPECT_THAT(pixel(upright, 0, 0), is_near(quarter(0, 7), 0.02));
}

TEST_F(Formats, AnScrgbScreenshotHas203NitsAtWhite) {
  const auto grey = [](int x, int) { return Triple{1, 1, 1}.at(0) * (x < 8 ? 20.3 : 203) / 80; };
  const Image scrgb = image_of({16, 16}, [&](int x, int y) {
    return Triple{grey(x, y), grey(x, y), grey(x, y)};
  });
  write_image("in.exr", scrgb, {}, 32);
  std::string tiff = "II*\0\x08\0\0\0\x0A\0"s;  // The encoder takes only plain floats with a fourth channel.
  for (const auto& [tag, value] : std::map<std::uint32_t, std::uint32_t>{{256, 16},
                                                                         {257, 16},
                                                                         {258, 32},
                                                                         {259, 1},
                                                                         {262, 2},
                                                                         {273, 256},
                                                                         {277, 4},
                                                                         {278, 16},
                                                                         {279, 4096},
                                                                         {339, 3}})
    append_bytes<std::uint32_t>(tiff, {tag | 3U << 16, 1, value});
  tiff.resize(256);
  for (int i = 0; i < 1024; ++i)
    append_bytes(tiff, {i % 4 == 3 ? 0.0F : static_cast<float>(grey(i / 4 % 16, 0))});
  write_file("in.tif", tiff);
  run("JxrEncApp -i in.tif -o in.jxr -c 25 -a 2");
  for (const char* input : {"in.jxr", "in.exr --input-space scrgb"}) {
    run(fmt::format("tonemill render {} --no-dither -o out.png", input));
    const Image out = read_image("out.png");
    EXPECT_EQ(out.channel_count, 3);
    EXPECT_NEAR(255 * out.get(0, 0, 1), 89, 1e-6) << input;  // The sRGB code of 0.1.
    EXPECT_EQ(out.get(15, 0, 1), 1) << input;
  }
  write_file("cut.jxr", read_start("in.jxr", file_size(Path("in.jxr")) / 2));
  expect_refusal(shell("tonemill render cut.jxr -o cut.png"), 1, "truncated");

  // The low half of this byte is the bit depth. At 12, which names none, the library divides by zero.
  std::string bytes = read_file("in.jxr", 1);
  bytes[bytes.find("WMPHOTO") + 11] = 0x7C;
  write_file("bad.jxr", bytes);
  expect_refusal(shell("tonemill render bad.jxr -o bad.png"), 1, "the JPEG XR decoder crashed");
}

TEST_F(Formats, ADecoderThatLoopsIsEnded) {
  write_image("in.tif", flat_image({16, 16}, {0.5, 0.5, 0.5}), {.transfer = Transfer::srgb}, 8);
  ASSERT_EQ(shell("ffmpeg -v error -i in.tif in.bmp && JxrEncApp -i in.bmp -o in.jxr -c 0").status, 0);
  // Beside a copy of the program lies a decoder that never ends.
  write_file("tonemill-jxr", "#!/bin/sh\nwhile :; do :; done\n");
  expect_refusal(shell("chmod +x tonemill-jxr && cp \"$PROGRAM\" . && ./tonemill render in.jxr -o slow.png"),
                 1, "did not finish in time");
}

TEST_F(Formats, AFileCutShortIsRefused) {
  for (const auto& [name, bits] :
       std::map<std::string, int>{{"a.tif", 16}, {"a.jpg", 8}, {"a.avif", 10}, {"a.pfm", 32}}) {
    write_image(name, random_image({64, 64}, -3, 0), {.transfer = Transfer::srgb}, bits);
    resize_file(Path(name), file_size(Path(name)) * 3 / 4);
    expect_refusal(shell("tonemill render -o out.png " + name), 1, name);
  }
  EXPECT_FALSE(exists(Path("out.png")));
}

TEST_F(Formats, AFinishedPictureGoesThroughAsItIs) {
  write_image("in.png", random_image({16, 16}, -4, 0), {.primaries = p3_d65, .transfer = Transfer::srgb}, 8);
  run("tonemill render in.png --look as-is -o out.png && cmp in.png out.png");
}

TEST_F(Formats, ResizingKeepsLightAndDoesNotRing) {
  write_image("in.exr",
              image_of({64, 32},
                       [](int x, int y) {
                         return x == 31 && y == 15 ? Triple{1e4, 1e4, 1e4} : Triple{0.1, 0.1, 0.1};
                       }),
              {}, 32);
  for (const auto& [size, extent] : std::map<std::string, Extent>{
           {"16", {16, 8}}, {"x16", {32, 16}}, {"200%", {128, 64}}, {"8x8", {8, 8}}}) {
    run("tonemill render in.exr --look as-is -o out.exr --size " + size);
    const Image out = read_image("out.exr");
    ASSERT_EQ(out.extent, extent);
    EXPECT_NEAR(mean_of(out, 0), mean_of(read_image("in.exr"), 0), 1e-4) << size;
    for (int x = 0; x < extent.width; ++x) EXPECT_GT(out.get(x, extent.height / 2, 0), 0.0999) << size;
  }
  expect_refusal(shell("tonemill render in.exr -o out.exr --size 0x5"), 2, "--size");
}

TEST_F(Formats, AnEncodedPictureIsResizedInLinearLightWithItsAlpha) {
  const Image stripes = Image::planar({8, 8}, 4);
  for (int i = 0; i < 64 * 4; ++i)
    stripes.set(i % 8, i / 8 % 8, i / 64, i / 64 == 3 ? i / 8 % 2 : i % 2 == 0 || i / 8 % 2 == 0);
  write_image("in.png", stripes, {.transfer = Transfer::srgb}, 8);  // Black and white, and hidden white rows.
  run("tonemill render in.png --look as-is --size 50% --no-dither --depth 16 -o out.png");
  EXPECT_NEAR(read_image("out.png").get(1, 1, 0), 0.7354, 1e-4);  // The sRGB code of a half.
  EXPECT_NEAR(read_image("out.png").get(1, 1, 3), 0.5, 1e-4);
}

}  // namespace
}  // namespace tonemill::test
