#include <lcms2.h>
#include <libdeflate.h>
#include <png.h>

#include "core/samples.h"
#include "exr_files.h"
#include "formats/image_file.h"
#include "jobs/render.h"
#include "support.h"

namespace tonemill::test {
namespace {

using Png = InFolder;

/// Noise in every byte, so that each branch of the row filter is taken.
Image random_codes(Extent extent, int channels, Sample sample) {
  Image image = Image::interleaved(extent, channels, sample);
  std::mt19937 random(3);
  std::generate(image.channels[0].at(0, 0), image.channels[0].at(0, extent.height),
                [&] { return static_cast<std::byte>(random() >> (random() % 2 == 0 ? 0 : 30)); });
  return image;
}

void write_ours(const Path& path, const Image& image, const Signal& signal) {
  write_image(path, image, signal, image.channels[0].sample == Sample::u8 ? 8 : 16);
}

/// One row, written by libpng, with whatever `tag` adds.
void write_with_libpng(int colour_type, int depth, std::vector<png_byte> row,
                       const std::function<void(png_structp, png_infop)>& tag) {
  const FileHandle file(std::fopen("a.png", "wb"), std::fclose);
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  png_init_io(png, file.get());
  png_set_IHDR(png, info, 1, 1, depth, colour_type, PNG_INTERLACE_ADAM7, 0, 0);
  tag(png, info);
  png_bytep rows = row.data();
  png_write_info(png, info);
  png_write_image(png, &rows);
  png_write_end(png, info);
  png_destroy_write_struct(&png, &info);
}

std::string chunk_of(const Path& path, const std::string& type, std::size_t size) {
  const std::string bytes = read_file(path, 1);
  const std::size_t at = bytes.find(type);
  return at < bytes.find("IDAT") ? bytes.substr(at + 4, size) : "absent";
}

TEST_F(Png, WhatWeWriteLibpngReads) {
  on_every_backend([](Backend) {
    for (const Extent extent : {Extent{1, 1}, Extent{211, 53}}) {
      for (const int form : {0, 1, 2, 3}) {
        const Image image = random_codes(extent, 3 + form % 2, form < 2 ? Sample::u8 : Sample::u16);
        write_ours("a.png", image, {.transfer = Transfer::srgb});
        EXPECT_EQ(largest_difference(read_image("a.png"), image), 0);
      }
    }
  });
}

TEST_F(Png, EveryEncodingIsTaggedAndComesBack) {
  write_flat_exr("a.exr", {0.8, 0.18, 0.02});
  const std::map<std::string, std::string> tags{{"srgb", "absent"},       {"gamma", {1, 4, 0, 1}},
                                                {"bt1886", {1, 1, 0, 1}}, {"pq", {9, 16, 0, 1}},
                                                {"hlg", {9, 18, 0, 1}},   {"linear", {1, 8, 0, 1}}};
  for (const auto& [encoding, cicp] : tags) {
    render(
        {{"a.exr"},
         "b.png",
         {.look = {.stage = {"exposure"}, .set = {"output.encoding=" + encoding}}, .output = {.depth = 16}}});
    EXPECT_EQ(chunk_of("b.png", "cICP", 4), cicp);
    EXPECT_EQ(chunk_of("b.png", "sRGB", 0), encoding == "srgb" ? "" : "absent");
    render({{"b.png"}, "c.exr", {.look = {.stage = {"exposure"}}}});
    EXPECT_THAT(pixel(read_image("c.exr"), 1, 1), is_near({0.8, 0.18, 0.02}, 3e-4)) << encoding;
  }
}

TEST_F(Png, TenBitsAreScaledToSixteenAndMarked) {
  write_flat_exr("a.exr", {1, 0.18, 0});
  render({{"a.exr"}, "b.png", {.look = {.stage = {"exposure"}}, .output = {.depth = 10, .no_dither = true}}});
  EXPECT_EQ(chunk_of("b.png", "sBIT", 3), "\x0a\x0a\x0a");
  EXPECT_THAT(pixel(read_image("b.png"), 0, 0), is_near({1, 472.0 / 1023, 0}, 0.5 / 65535));
}

TEST_F(Png, ReadsPalettesAndGrey) {
  write_with_libpng(PNG_COLOR_TYPE_PALETTE, 1, {0x80}, [](png_structp png, png_infop info) {
    const std::array<png_color, 2> palette{{{0, 0, 0}, {255, 51, 0}}};
    png_set_PLTE(png, info, palette.data(), 2);
  });
  EXPECT_THAT(pixel(read_image("a.png"), 0, 0), is_near({1, 0.2, 0}, 1e-9));
  write_with_libpng(PNG_COLOR_TYPE_GRAY_ALPHA, 16, {0x33, 0x33, 0x80, 0}, [](png_structp, png_infop) {});
  EXPECT_THAT(pixel(read_image("a.png"), 0, 0), is_near({0.2, 0.2, 0.2}, 1e-9));
  EXPECT_EQ(open_image("a.png").alpha, Alpha::straight);
}

TEST_F(Png, CicpOutranksOtherChunksAndMayBeNarrowRange) {
  write_with_libpng(PNG_COLOR_TYPE_RGB, 8, {16, 235, 16}, [](png_structp png, png_infop info) {
    png_set_sRGB(png, info, 0);
    std::array<png_byte, 4> data{12, 16, 0, 0};
    const png_unknown_chunk cicp{"cICP", data.data(), 4, PNG_HAVE_IHDR};
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, nullptr, 0);
    png_set_unknown_chunks(png, info, &cicp, 1);
  });
  EXPECT_EQ(open_image("a.png").signal.describe(), "pq p3-d65");
  EXPECT_THAT(pixel(read_image("a.png"), 0, 0), is_near({0, 1, 0}, 1e-6));
}

TEST_F(Png, HonoursAnIccProfile) {
  const cmsCIExyY white{0.3127, 0.329, 1};
  const cmsCIExyYTRIPLE p3{{0.68, 0.32, 1}, {0.265, 0.69, 1}, {0.15, 0.06, 1}};
  cmsToneCurve* curve = cmsBuildGamma(nullptr, 2.6);
  cmsHPROFILE profile = cmsCreateRGBProfile(&white, &p3, std::array{curve, curve, curve}.data());
  cmsUInt32Number size = 0;
  cmsSaveProfileToMem(profile, nullptr, &size);
  std::vector<png_byte> bytes(size);
  cmsSaveProfileToMem(profile, bytes.data(), &size);
  cmsCloseProfile(profile);
  cmsFreeToneCurve(curve);
  write_with_libpng(PNG_COLOR_TYPE_RGB, 8, {1, 2, 3}, [&](png_structp png, png_infop info) {
    png_set_iCCP(png, info, "p3", 0, bytes.data(), size);
  });
  EXPECT_EQ(open_image("a.png").signal.describe(), "gamma 2.6 p3-d65");
}

TEST_F(Png, ATruncatedOrHugeFileIsRefused) {
  write_ours("a.png", random_codes({30, 30}, 3, Sample::u8), {.transfer = Transfer::srgb});
  std::string bytes = read_file("a.png", 1);
  for (std::size_t size = 8; size < bytes.size(); size += 41) {
    write_file("cut.png", bytes.substr(0, size));
    EXPECT_EQ(error_of([] { open_image("cut.png"); }), "cut.png: the file is truncated");
  }
  bytes[17] = bytes[21] = 1;  // 65566 a side.
  const std::uint32_t crc = libdeflate_crc32(0, &bytes[12], 17);
  for (int i = 0; i < 4; ++i) bytes[29 + i] = static_cast<char>(crc >> (24 - 8 * i));
  write_file("huge.png", bytes);
  EXPECT_THAT(error_of([] { open_image("huge.png"); }), HasSubstr("past the limit"));
}

}  // namespace
}  // namespace tonemill::test
