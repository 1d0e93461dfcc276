// Variants of the formats that other programs write, each built from its specification.

#include <OpenEXR/ImfStandardAttributes.h>

#include "formats/byte_reader.h"
#include "formats/tiff/handle.h"
#include "sequence_files.h"

namespace tonemill::test {
namespace {

using testing::ElementsAre;

class RarerFiles : public WithFrames {
 protected:
  static Triple light_of(const std::string& arguments) {
    run("tonemill render --look as-is -o light.exr " + arguments);
    return pixel(read_image("light.exr"), 0, 0);
  }

  /// One RGBA texel of floats for each face, under a DX10 header.
  static void write_dds(const Path& path, std::uint32_t alpha_mode,
                        const std::vector<std::array<float, 4>>& faces) {
    const bool is_cube = faces.size() == 6;
    std::string bytes = "DDS ";
    append_bytes<std::uint32_t>(bytes, {124, 0x100F, 1, 1, 16, 0, 1});
    bytes.resize(76);
    append_bytes<std::uint32_t>(bytes,
                                {32, 4, 0x30315844, 0, 0, 0, 0, 0, 0x1000, is_cube ? 0xFE00U : 0U, 0, 0, 0});
    append_bytes<std::uint32_t>(bytes, {2, 3, is_cube ? 4U : 0U, 1, alpha_mode});
    for (const auto& [r, g, b, a] : faces) append_bytes(bytes, {r, g, b, a});
    write_file(path, bytes);
  }

  static void write_one_pixel(const Tiff& tiff, std::map<int, int> fields, std::vector<std::uint8_t> row) {
    fields.insert(
        {{TIFFTAG_IMAGEWIDTH, 1}, {TIFFTAG_IMAGELENGTH, 1}, {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG}});
    for (const auto& [tag, value] : fields) tiff.set(tag, value);
    TIFFWriteScanline(tiff.get(), row.data(), 0, 0);
  }
};

TEST_F(RarerFiles, ADdsSaysWhatItsAlphaIs) {
  constexpr std::uint32_t straight = 1, premultiplied = 2, opaque = 3;
  for (const auto& [mode, light] : {std::pair(straight, 0.1), {premultiplied, 0.4}, {opaque, 0.4}}) {
    write_dds("a.dds", mode, {{0.4, 0.4, 0.4, 0.25}});
    EXPECT_NEAR(light_of("a.dds")[1], light, 1e-3) << mode;
    EXPECT_EQ(read_image("light.exr").channel_count, mode == opaque ? 3 : 4);
  }
}

TEST_F(RarerFiles, ACubeMapsFacesAreLayers) {
  write_dds("sky.dds", 3,
            {{1, 1, 1, 1}, {2, 2, 2, 1}, {3, 3, 3, 1}, {4, 4, 4, 1}, {5, 5, 5, 1}, {6, 6, 6, 1}});
  EXPECT_EQ(light_of("sky.dds --layer=-y")[0], 4);
  EXPECT_THAT(run("tonemill render sky.dds -o a.png").err, HasSubstr("layer +x"));
}

TEST_F(RarerFiles, AHaldTableMayBeATiff) {
  const auto swapped = [](int x, int y) {
    const int index = x + 27 * y;
    const int red = index / 81;
    return Triple{red / 8.0, index / 9 % 9 / 8.0, index % 9 / 8.0};
  };
  write_image("swap.tif", image_of({27, 27}, swapped), {.transfer = Transfer::srgb}, 16);
  EXPECT_THAT(eval({"lut file=swap.tif layout=hald space=raw"}, {0.1, 0.4, 0.8}),
              is_near({0.8, 0.4, 0.1}, 1e-4));
}

TEST_F(RarerFiles, ACameraSaysAdobeRgbWithoutAProfile) {
  write_image("a.jpg", flat_image({16, 16}, {0.8586, 0, 0}), {.transfer = Transfer::srgb}, 8);
  run("exiftool -q -overwrite_original -ICC_Profile= -ColorSpace#=65535 -InteropIndex#=R03 a.jpg");
  EXPECT_THAT(light_of("a.jpg"), is_near({1, 0, 0}, 0.012));  // By CSS Color 4's conversions.
}

TEST_F(RarerFiles, APngIsTurnedAsItsExifSays) {
  write_image("a.png", impulse({4, 2}, 0, 0), {.transfer = Transfer::srgb}, 8);
  run("exiftool -q -overwrite_original -Orientation#=6 a.png && tonemill render a.png -o b.png");
  ASSERT_EQ(read_image("b.png").extent, (Extent{2, 4}));
  EXPECT_THAT(codes_at("b.png", 1, 0), ElementsAre(255, 255, 255));
}

TEST_F(RarerFiles, ATiffMayHaveAPaletteOrFloatsOf24Bits) {
  {
    const Tiff tiff("palette.tif", "w");
    std::array<std::uint16_t, 256> red{}, green{}, blue{};
    red[7] = 65535;
    green[7] = 51 * 257;
    tiff.set(TIFFTAG_BITSPERSAMPLE, 8);
    tiff.set(TIFFTAG_COLORMAP, red.data(), green.data(), blue.data());
    write_one_pixel(tiff, {{TIFFTAG_SAMPLESPERPIXEL, 1}, {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE}}, {7});
  }
  EXPECT_THAT(pixel(read_image("palette.tif"), 0, 0), is_near({1, 0.2, 0}, 1e-6));
  // Adobe's TIFF Technical Note 3: a sign, 7 bits of exponent with a bias of 63, and 16 of fraction.
  write_one_pixel(Tiff("float.tif", "wl"),
                  {{TIFFTAG_BITSPERSAMPLE, 24},
                   {TIFFTAG_SAMPLESPERPIXEL, 3},
                   {TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP},
                   {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB}},
                  {0x00, 0x80, 0x42, 0x00, 0x00, 0x3D, 0x00, 0x40, 0xBF});
  EXPECT_THAT(pixel(read_image("float.tif"), 0, 0), ElementsAre(12, 0.25, -1.25));
}

TEST_F(RarerFiles, AnOcioConfigIsALookAndTagsItsDisplaysGamma) {
  write_file("cinema.ocio", R"(ocio_profile_version: 2
roles: {default: lin_rec709}
displays:
  P3-D65:
    - !<View> {name: Cinema, colorspace: projector}
colorspaces:
  - !<ColorSpace> {name: lin_rec709}
  - !<ColorSpace> {name: projector, from_scene_reference: !<ExponentTransform> {value: 2.6, direction: inverse}}
)");
  write_flat_exr("in.exr", {0.3, 0.3, 0.3});
  run("tonemill render in.exr --look cinema.ocio --depth 16 -o a.png");
  EXPECT_NEAR(read_image("a.png").get(0, 0, 1), std::pow(0.3, 1 / 2.6), 2e-3);
  EXPECT_NEAR(light_of("a.png")[1], 0.3, 3e-3);
}

TEST_F(RarerFiles, AnExrsWhiteLuminanceNeutralAndPixelAspectAreUsed) {
  const std::array warm{0.6, 0.4, 0.2};
  const auto write = [&](const char* name, const std::function<void(Imf::Header&)>& describe) {
    Imf::Header header(8, 8);
    describe(header);
    write_test_exr(name, header, {"R", "G", "B"}, [&](int, int, int c) { return warm[c]; });
  };
  write("nits.exr", [](Imf::Header& header) { Imf::addWhiteLuminance(header, 406); });
  EXPECT_NEAR(light_of("nits.exr")[1], 0.8, 1e-3);

  // That colour's own chromaticity, by the matrix of IEC 61966-2-1.
  write("neutral.exr", [](Imf::Header& header) { Imf::addAdoptedNeutral(header, {0.38639F, 0.38775F}); });
  const Triple grey = light_of("neutral.exr");
  EXPECT_THAT(grey, is_near({grey[1], grey[1], grey[1]}, 2e-3));

  write("wide.exr", [](Imf::Header& header) { header.pixelAspectRatio() = 2; });
  run("tonemill render wide.exr -o a.jpg");
  EXPECT_EQ(read_image("a.jpg").extent, (Extent{16, 8}));
}

}  // namespace
}  // namespace tonemill::test
