#include <OpenEXR/ImfDeepImage.h>
#include <OpenEXR/ImfDeepImageIO.h>
#include <OpenEXR/ImfStringAttribute.h>

#include <cstdlib>
#include <map>

#include "exr_files.h"
#include "formats/corona/coffi.h"
#include "formats/corona/coffi_container.h"
#include "formats/fromsoft/dcx.h"
#include "formats/image_file.h"
#include "formats/metadata/gain_map_metadata.h"
#include "formats/video/nut.h"
#include "fuzz/targets.h"
#include "game_files.h"
#include "jobs/render.h"
#include "look/look_file.h"
#include "products/corona/import.h"
#include "protocol/look_data.h"
#include "stages/catalogue.h"
#include "support.h"

namespace tonemill::test {
namespace {

using Fuzz = InFolder;
using namespace std::string_literals;

std::string picture_bytes(const std::string& name, int bits) {
  write_image(name, random_image({4, 2}, -2, 0), {}, bits);
  return read_file(name, 1);
}

Names exr_seeds() {
  Names seeds{picture_bytes("a.exr", 16)};
  Imf::Header header(5, 20);
  header.insert("corona.elements", Imf::StringAttribute("a|a|b|c"));
  const auto add = [&](Imf::Compression compression, const Names& channels) {
    header.compression() = compression;
    write_test_exr("a.exr", header, channels, [](int x, int, int) { return x; });
    seeds.push_back(read_file("a.exr", 1));
  };
  add(Imf::ZIP_COMPRESSION, {"a.R", "a.G", "a.B", "a.A", "Z"});
  add(Imf::ZIPS_COMPRESSION, {"Y"});
  header.setTileDescription({4, 16});
  add(Imf::NO_COMPRESSION, {"R", "G"});
  Imf::DeepImage deep(Imath::Box2i({0, 0}, {2, 2}));
  for (const char* name : {"R", "G", "B", "A", "Z"}) deep.insertChannel(name, Imf::HALF);
  deep.level().sampleCounts().set(1, 0, 2);
  Imf::Header deep_header(deep.dataWindow(), deep.dataWindow());
  deep_header.compression() = Imf::NO_COMPRESSION;
  Imf::saveDeepScanLineImage("a.exr", deep_header, deep);
  seeds.push_back(read_file("a.exr", 1));
  return seeds;
}

std::string bc6h_seed() {
  write_image("a.dds", random_image({4, 4}, -2, 0), {}, 16);
  constexpr std::size_t format_offset = 128;
  return read_file("a.dds", 1).replace(format_offset, 1, 1, 95);
}

std::string gain_map_seed() {
  write_image("a.exr", random_image({4, 2}, -2, 3), {}, 16);
  render({{"a.exr"}, "a.jpg", {.look = {.peak_nits = 1000}}});
  return read_file("a.jpg", 1);
}

std::string exif_seed() {
  Metadata metadata;
  metadata.add(Exif::artist, "An artist");
  metadata.add_date("2026-05-04T03:02:01");
  return metadata.exif.bytes({}, 300);
}

std::map<std::string, Names> good_inputs() {
  const std::string cube =
      "TITLE \"a\"\nDOMAIN_MIN 0 0 0\nLUT_1D_SIZE 2\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 1\n0 0 0\n1 1 1\n"
      "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1\n";
  Look corona = built_in_look("corona");
  corona.set_from_text("corona.contrast.contrast=2");
  const Conf conf = export_corona(corona, conf_defaults()).conf;
  const std::string stack =
      encode_coffi({{"Contrast", 1, 2, {{"enabled", "bool", {1}}, {"contrast", "flt32", {2}}}}});
  const CoffiSections sections = unpack_coffi(stack);
  const Gparam gparam{true,
                      0,
                      0,
                      {{"Tone Map[Yebis]",
                        {{"GS Presents - ToneMap-ReinhardContrast", false, {{0, 0, {1.6}}, {0, 9, {1}}}}},
                        {0},
                        true,
                        true}}};
  const std::string strip = strip_dds(std::identity());
  const std::string package = tpf_bytes({{"m10_00_CGrading0000", strip}});

  const std::string exif =
      "\xFF\xE1\0\x22"
      "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0"s;
  std::map<std::string, Names> inputs{
      {"options",
       {"!exposure.stops=1/2", "cdl slope=[1, 2, 3] id='a b'", "corona.curves master=0,0,0.5,0.6,1,1"}},
      {"formula",
       {"k = slider(0.5, 0, 2); y = luminance(x)  # grey\ny^2 < 1e-3 ? x.bgr : rgb(r, g ** .5f, mix(b, 1, "
        "k)) / (1 + x)"}},
      {"csv", {"r;g;b\n1,5;2;3\n", "1,2,3\r\n", "# a\n\"0,5\"\t1e3\tnan\n"}},
      {"frames", {"1-9x2,-3", "1..4:2", "2/5"}},
      {"size", {"50%", "640x", "64x48"}},
      {"names", {"shot.-012.exr", "a.%04d.$F2.##.exr"}},
      {"layers",
       {"\"Key|L-0|LightSelect|ColorMapped\"\n\na R G B L_0.R L_0.G L_0.B Z",
        "\nb\nc a.left.Y a.RY\nb x y right.A"}},
      {"cube", {cube}},
      {"captures", {fmt::format("# captured at 0\n{0}# captured at 1\n{0}", cube)}},
      {"conf", {conf.text(), "Float colorMap.simpleExposure = 1\nVec3 colorMap.tint = 1 1 1\n"}},
      {"coffi", {stack, join({sections.root, sections.entities, sections.types}, "|||")}},
      {"gparam", {gparam_bytes(gparam)}},
      {"xml",
       {R"(<gparam><game>Sekiro</game><unk0D>True</unk0D><unk40>6</unk40><groups><group name1="Tone Map[Yebis]">)"
        R"(<param name1="GS Presents - ToneMap-ReinhardContrast" type="Float"><value id="0" timeOfDay="1">1.4</value></param></group></groups>)"
        R"(<unk3s><unk3 group_index="0" unk0C="1"><value_id>0</value_id></unk3></unk3s></gparam>)"}},
      {"tpf", {package}},
      {"dcx", {wrap_dcx(cube)}},
      {"dds", {strip, picture_bytes("a.dds", 10), picture_bytes("a.dds", 16), bc6h_seed()}},
      {"exr", exr_seeds()},
      {"tiff", {picture_bytes("a.tif", 8), picture_bytes("a.tif", 32)}},
      {"pfm", {picture_bytes("a.pfm", 32)}},
      {"jpeg", {picture_bytes("a.jpg", 8).insert(2, exif), gain_map_seed()}},
      {"exif", {exif.substr(4), exif_seed()}},
      {"xmp", {gain_map_xmp({.highest_stops = {2, 2, 2}, .hdr_headroom_stops = 2})}},
      {"gainmap", {iso_gain_map_bytes({.highest_stops = {2, 2, 2}, .hdr_headroom_stops = 2})}},
      {"boxes", {picture_bytes("a.avif", 10)}},
      {"nut", {nut_header({{2, 2}, {1, 30}}, "I420", {30, 1}) + nut_frame_header(7, 6) + "YYYYUV"}},
      {"probe",
       {R"({"streams":[{"index":0,"codec_type":"video","width":4,"height":2,"pix_fmt":"yuv420p10le","color_transfer":"smpte2084",)"
        R"("avg_frame_rate":"30/1","side_data_list":[{"max_content":9,"max_luminance":"9/1"}]}],"format":{"duration":"1","tags":{"artist":"a"}}})"}},
      {"radiance",
       {"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\nEXPOSURE=2\nPRIMARIES=0 0 0 0 0 0 0 0\n\n-Y 2 +X 8\n\2\2\0\x08\x88\x40\x88\x20\x88\1\x88\x81\x40\x20\x10\x81\1\1\1\7"s}}};
  for (const std::string& name : built_in_look_names()) {
    inputs["look"].push_back(look_as_text(built_in_look(name), {}));
    inputs["editor"].push_back(page::encoded(page::data_of(built_in_look(name))).dump());
  }
  for (const Stage& stage : catalogue())
    inputs["options"].push_back(stage.type + Arguments(stage.parameters).describe());
  return inputs;
}

/// With TONEMILL_SEEDS in the environment, they are also left there for the fuzzer.
TEST_F(Fuzz, EveryTargetHasSeedsThatItReads) {
  const std::map<std::string, Names> inputs = good_inputs();
  const char* seeds = std::getenv("TONEMILL_SEEDS");
  for (const auto& target : fuzz_targets()) {
    int read = 0;
    int count = 0;
    for (const std::string& bytes : inputs.at(target.first)) {
      read += error_of([&] { target.second(bytes); }) == "no error" ? 1 : 0;
      if (seeds == nullptr) continue;
      make_folder(Path(seeds) / target.first);
      write_file(Path(seeds) / target.first / fmt::format("seed-{}", ++count), bytes);
    }
    EXPECT_GT(read, 0) << target.first;
  }
}

/// Each file of tests/fuzz/found is named for its target, and once made it crash, hang or run out of memory.
TEST_F(Fuzz, WhatOnceBrokeAParserIsRefused) {
  for (const auto& entry : std::filesystem::directory_iterator(source_path("tests/fuzz/found"))) {
    const std::string name = entry.path().filename().string();
    EXPECT_NE(
        error_of([&] { fuzz_targets().at(name.substr(0, name.find('-')))(read_file(entry.path(), 1)); }),
        "no error")
        << name;
  }
}

}  // namespace
}  // namespace tonemill::test
