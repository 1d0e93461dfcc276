#include <zstd.h>

#include "formats/byte_reader.h"
#include "formats/dds.h"
#include "formats/fromsoft/dcx.h"
#include "formats/fromsoft/tpf.h"
#include "game_files.h"
#include "look/look_file.h"
#include "products/fromsoft/import.h"
#include "products/fromsoft/strips.h"
#include "support.h"

namespace tonemill::test {
namespace {

using GameFiles = InFolder;

const std::string contrast_key = "GS Presents - ToneMap-ReinhardContrast";

Gparam tone_file(const std::vector<Gparam::Row>& contrast, bool inherits = true,
                 const std::string& key = contrast_key) {
  return {true, 0, 0, {{"Tone Map[Yebis]", {{key, false, contrast}}, {0}, true, inherits}}};
}

Gparam stormveil() {
  Gparam file = tone_file({{0, 0, {1.6}}, {0, 11.5, {1.45}}, {7, 3, {9}}});
  file.axis_offset_hours = 6.5;
  file.groups.push_back(
      {"ColorGrading[Yebis]", {{"Yebis-LutSourceId", true, {{0, 0, {0}}, {0, 4, {20}}}}}, {0}, true, true});
  return file;
}

const std::string stormveil_xml = R"(<?xml version="1.0" encoding="utf-8"?>
<gparam><game>Sekiro</game><unk0D>True</unk0D><unk40>6.5</unk40><unk50>0</unk50>
<groups><group name1="Tone Map[Yebis]" name2=""><comments />
<param name1="GS Presents - ToneMap-ReinhardContrast" name2="" type="Float">
<value id="0" timeOfDay="11.5">1.45</value><value id="0" timeOfDay="0">1.6</value></param>
<param name1="Tone Map Color Grading ColorScale" type="Float4"><value id="0" timeOfDay="0">1 0.5 2 0</value></param>
</group></groups><unk3s><unk3 group_index="0" unk0C="1"><value_id>0</value_id></unk3></unk3s></gparam>)";

Triple as_it_is(const Triple& c) { return c; }
Triple rotated(const Triple& c) { return {c[1], c[2], c[0]}; }

std::string package() {
  return tpf_bytes({{"m10_01_CGrading0020", strip_dds(as_it_is)},
                    {"m10_00_CGrading0000", strip_dds(as_it_is)},
                    {"m10_00_CGrading0020", strip_dds(rotated)}});
}

double contrast_at(double hour, const std::vector<Bank>& banks, Game game = Game::elden_ring) {
  return look_at_hour(game, banks, hour).step("fromsoft.curve").args.number("contrast");
}

TEST(DrawParameters, TheHourIsLookedUpOnTheFilesAxis) {
  for (const std::string& bytes :
       {gparam_bytes(stormveil()), stormveil_xml, "\xEF\xBB\xBF" + stormveil_xml}) {
    const std::vector<Bank> banks{{parse_gparam(bytes)}};
    EXPECT_NEAR(contrast_at(12, banks), 1.528261, 1e-6);
    EXPECT_EQ(contrast_at(18.0005, banks), 1.45);
    EXPECT_NEAR(contrast_at(0.25, banks), 1.525, 1e-6) << "half-way from the last key round to the first";
  }
  EXPECT_NEAR(contrast_at(1, {{tone_file({{0, 4, {2}}, {0, 20, {1}}})}}), 1.125, 1e-6)
      << "before the first key";
  Gparam unwrapped = tone_file({{0, 4, {2}}, {0, 20, {1}}});
  unwrapped.has_day_axis = false;
  EXPECT_EQ(contrast_at(1, {{unwrapped}}), 2);
  EXPECT_EQ(contrast_at(23, {{unwrapped}}), 1);
}

TEST(DrawParameters, BanksMergeByEachGamesRule) {
  const auto flat = [](double contrast) { return tone_file({{0, 0, {contrast}}}); };
  const std::vector<Bank> weighted{{flat(1)}, {flat(2), 0.5}, {flat(4), 0.5}};
  EXPECT_EQ(contrast_at(0, weighted, Game::sekiro), 2.75);
  EXPECT_EQ(contrast_at(0, weighted, Game::elden_ring), 3);
  EXPECT_EQ(contrast_at(0, {{flat(2)}, {tone_file({{0, 0, {1}}}, true, "other")}}), 2);
  EXPECT_EQ(contrast_at(0, {{flat(2)}, {tone_file({{0, 0, {1}}}, false, "other")}}), 1.6)
      << "the built-in default";
  Gparam inactive = flat(3);
  inactive.groups[0].active_ids = {5};
  EXPECT_EQ(contrast_at(0, {{flat(2)}, {inactive}}), 1.6);
  EXPECT_THAT(
      import_draw_parameters(Game::sekiro, {{tone_file({{0, 0, {1}}}, true, "New Field")}}, 0).notes.back(),
      HasSubstr("not applied: New Field"));
}

TEST_F(GameFiles, TheHourSweepsAcrossASequenceThroughMidnight) {
  write_file("a.gparam", gparam_bytes(stormveil()));
  for (const char* name : {"f1.exr", "f2.exr", "f3.exr"})
    write_image(name, random_image({16, 16}, -6, 0), {}, 32);
  const std::string command = "tonemill render --look a.gparam --game elden-ring ";
  ASSERT_EQ(shell(command + "'f#.exr' --hour 20 --to-hour 10 -o out").status, 0);
  for (const auto& [name, hour] : std::map<std::string, int>{{"f1", 20}, {"f2", 3}, {"f3", 10}})
    EXPECT_EQ(
        shell(fmt::format("{0}{1}.exr --hour {2} -o a.png && cmp a.png out/{1}.png", command, name, hour))
            .status,
        0)
        << name;
  EXPECT_NE(read_file("out/f1.png", 1), read_file("out/f2.png", 1));
}

TEST_F(GameFiles, ImportPicksAndBlendsStrips) {
  write_file("m10_00_0000.gparam.dcx", wrap_dcx(gparam_bytes(stormveil())));
  write_file("m10_cgrading.tpf.dcx", wrap_dcx(package()));
  for (const auto& [hour, share] : {std::pair{6.5, 0.0}, {7.5, 0.25}, {10.5, 1}}) {
    ASSERT_EQ(shell(fmt::format("mkdir -p looks; tonemill import m10_00_0000.gparam.dcx --game elden-ring "
                                "--hour {} --grading m10_cgrading.tpf.dcx -o looks/a.toml",
                                hour))
                  .status,
              0);
    EXPECT_THAT(read_file("looks/a.toml", 1), HasSubstr("\"../m10_cgrading.tpf.dcx\""));
    Look look = read_look_file("looks/a.toml");
    std::erase_if(look.steps, [](const Step& step) { return step.id != "fromsoft.grade"; });
    const Triple expected{1 - share * 0.5, 0.5 - share * 0.5, share};
    on_every_backend([&](Backend backend) {
      EXPECT_THAT(eval(look, {1, std::pow(0.5, 2.2), 0}, backend), is_near(expected, 5e-4));
    });
  }
  expect_refusal(shell("tonemill import m10_00_0000.gparam.dcx -o b.toml"), 2, "--game");
  write_file("other.tpf", tpf_bytes({{"m10_00_CGrading0005", strip_dds(rotated)}}));
  expect_refusal(shell("tonemill import m10_00_0000.gparam.dcx --game sekiro --grading other.tpf -o b.toml"),
                 1, "no strip for LUT 20");
}

TEST_F(GameFiles, AStripGoesOutAndComesBack) {
  write_file("a.tpf", package());
  EXPECT_THAT(shell("tonemill info a.tpf").out, HasSubstr("m10_00_CGrading0020  LUT 20"));
  ASSERT_EQ(shell("tonemill strip a.tpf m10_00_cgrading0020 -o s.png && tonemill strip a.tpf "
                  "m10_00_CGrading0020 --replace s.png -o same.tpf && "
                  "cmp a.tpf same.tpf && tonemill strip a.tpf 0 --replace s.png -o b.tpf.dcx")
                .status,
            0);
  EXPECT_TRUE(read_game_file("b.tpf.dcx") == tpf_bytes({{"m10_01_CGrading0020", strip_dds(as_it_is)},
                                                        {"m10_00_CGrading0000", strip_dds(rotated)},
                                                        {"m10_00_CGrading0020", strip_dds(rotated)}}));
  expect_refusal(shell("tonemill strip a.tpf 20 -o t.png"), 1, "more than one strip");
  expect_refusal(shell("tonemill strip a.tpf 0 --replace s.png -o a.tpf"), 1, "one of the inputs");

  FileAssets assets({});
  std::filesystem::create_directory("unpacked");
  write_file("unpacked/m10_00_CGrading0020.dds", strip_dds(rotated));
  EXPECT_EQ(
      largest_difference(assets.grading_strip("unpacked", 20, ""), assets.grading_strip("s.png", 0, "")), 0);
}

std::string dcx_of(const std::string& codec, std::uint32_t decoded_size, const std::string& payload) {
  std::string sizes;
  append_bytes(sizes, {decoded_size, static_cast<std::uint32_t>(payload.size())}, std::endian::big);
  return wrap_dcx("").substr(0, 76).replace(28, 8, sizes).replace(40, 4, codec) + payload;
}

std::string zstd_of(const std::string& bytes) {
  std::string frame(ZSTD_compressBound(bytes.size()), 0);
  frame.resize(ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), 3));
  return frame;
}

TEST(Dcx, ReadsZstdAndExplainsTheRest) {
  EXPECT_EQ(unwrap_dcx(dcx_of("ZSTD", 5, zstd_of("hello")) + std::string(7, 0)), "hello");
  EXPECT_THAT(error_of([] { unwrap_dcx(dcx_of("ZSTD", 4, zstd_of("hello"))); }),
              HasSubstr("does not decode to the 4 bytes"));
  EXPECT_THAT(error_of([] { unwrap_dcx(dcx_of("KRAK", 5, "x")); }), HasSubstr("WitchyBND"));
  EXPECT_THAT(error_of([] { unwrap_dcx(dcx_of("DFLT", 4e9, "x")); }), HasSubstr("past the limit"));
}

TEST(GameParsers, EveryTruncationNamesThePlace) {
  const std::vector<std::pair<std::string, std::function<void(const std::string&)>>> files{
      {gparam_bytes(stormveil()), parse_gparam},
      {package(), parse_tpf},
      {strip_dds(rotated), [](const std::string& bytes) { parse_dds(bytes); }},
      {wrap_dcx("hello"), unwrap_dcx}};
  for (const auto& file : files) {
    for (std::size_t size = 8; size < file.first.size(); size += 1 + size / 100) {
      ASSERT_THAT(error_of([&] { file.second(file.first.substr(0, size)); }), HasSubstr("at offset")) << size;
    }
  }
}

TEST(GameParsers, ADamagedFileIsReadOrRefused) {
  const std::string small_package = tpf_bytes({{"a", "x"}, {"b", "y"}});
  const std::string dds = strip_dds(rotated);
  check_property(
      [&] {
        for (const std::string& bytes : {gparam_bytes(stormveil()), stormveil_xml}) {
          error_of([&] { import_draw_parameters(Game::sekiro, {{parse_gparam(damaged(bytes))}}, 3); });
        }
        error_of([&] { parse_tpf(damaged(small_package)); });
        error_of([&] {
          const std::string bytes = damaged(dds.substr(0, 128)) + dds.substr(128);
          mean_of(parse_dds(bytes).pixels, 2);
        });
        for (const std::string& bytes : {wrap_dcx(stormveil_xml), dcx_of("ZSTD", 5, zstd_of("hello"))})
          error_of([&] { unwrap_dcx(damaged(bytes)); });
      },
      1500);
}

TEST(RealGameFiles, HoldTheListedFields) {
  SKIP_WITHOUT_SHARED();
  std::map<std::string, Gparam> files;
  for (const Record& row : read_records(shared_path("corpus/fromsoftware/expected-post-fields.csv"))) {
    if (!files.contains(row.at("file")))
      files[row.at("file")] =
          parse_gparam(read_game_file(shared_path("corpus/fromsoftware") / row.at("file")));
    const auto& fields =
        std::ranges::find(files[row.at("file")].groups, row.at("group"), &Gparam::Group::key)->fields;
    const auto& rows = std::ranges::find(fields, row.at("field"), &Gparam::Field::key)->rows;
    EXPECT_EQ(std::ranges::find(rows, std::stof(row.at("time")), &Gparam::Row::time)->value[0],
              std::stof(row.at("value")))
        << row.at("field");
  }
  EXPECT_EQ(files.size(), 4);
}

TEST_F(GameFiles, TheRealOnesGiveTheRecordedValues) {
  SKIP_WITHOUT_SHARED();
  const auto sekiro = [](int hour) {
    return shell(fmt::format("o=$PWD; cd $CORPUS/fromsoftware/sekiro; tonemill import default.gparam "
                             "mapbase.gparam m11_01_0000.gparam --game sekiro --hour {} -o $o/a.toml",
                             hour))
        .err;
  };
  EXPECT_THAT(sekiro(2), HasSubstr("LUT 20\n"));
  for (const auto& [hour, exposure] : {std::pair{15, 0.65}, {20, 0.55}, {23, 0.15}})
    EXPECT_THAT(sekiro(hour), HasSubstr(fmt::format("exposure {}", exposure)));
  EXPECT_THAT(sekiro(18), HasSubstr("contrast 1.45, white balance 1.7, exposure 0.8, LUT 0\n"));
  const Image image = random_image({64, 40}, -6, 4);
  EXPECT_LT(largest_difference(render_values(read_look_file("a.toml"), image),
                               render_values(built_in_look("sekiro"), image)),
            1e-6);

  const Outcome elden_ring =
      shell("tonemill import $CORPUS/fromsoftware/elden-ring/m10_00_0100.gparam --game elden-ring -o a.toml");
  EXPECT_THAT(elden_ring.err, HasSubstr("contrast 1.35, white balance 1, exposure 4.2"));
  Look variant = read_look_file("a.toml").with_day_applied();
  EXPECT_EQ(variant.step("fromsoft.vignette").args.number("power"), 0.54);
  EXPECT_TRUE(variant.step("fromsoft.aberration").enabled);
  EXPECT_EQ(variant.step("fromsoft.aberration").args.number("dispersion_0"), 0.001);
  EXPECT_THAT(shell("tonemill info $CORPUS/fromsoftware/elden-ring/systex.tpf.dcx").out,
              HasSubstr("c80_SYSTEX_BLACK"));
  expect_refusal(shell("tonemill info $CORPUS/fromsoftware/sekiro/mapbase.gparam.dcx"), 1, "KRAK");
}

TEST(RealDdsFiles, HoldOnePictureInEveryFormat) {
  SKIP_WITHOUT_SHARED();
  const auto read = [](const Path& path) {
    Image image = open_image(path).stored->read_all();
    image.channel_count = 3;
    return image;
  };
  const Image expected = read(shared_path("corpus/dds/DX10_R8G8B8A8_UNORM.dds"));
  for (const auto& entry : std::filesystem::directory_iterator(shared_path("corpus/dds"))) {
    const std::string name = entry.path().filename().string();
    if (!name.starts_with("DX")) continue;
    EXPECT_LT(largest_difference(read(entry.path()), expected),
              name.find("R11") != std::string::npos ? 0.008 : 0.0008)
        << name;
  }
}

}  // namespace
}  // namespace tonemill::test
