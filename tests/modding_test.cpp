// A modder's round trip: a game's day in a look, a change previewed on a screenshot, and the files that hold
// it.

#include "formats/fromsoft/dcx.h"
#include "game_files.h"
#include "look/look_file.h"
#include "products/fromsoft/export.h"
#include "sequence_files.h"

namespace tonemill::test {
namespace {

using testing::AllOf;

const std::string exposure_key = "GS Presents - ToneMap-Exposure";

Gparam map_file() {
  return {true,
          0,
          0,
          {{tone_group,
            {{exposure_key, false, {{0, 2, {0.2}}, {0, 12, {0.5}}, {0, 18, {0.8}}, {10, 0, {-1}}}},
             {"GS Presents - ToneMap-ToneMapMode", true, {{0, 0, {8}}}},
             {"GS Presents - Vignetting Power", false, {{0, 0, {0.5}}}}},
            {0, 10},
            true,
            true},
           {grading_group,
            {{"Yebis-LutSourceId", true, {{0, 0, {0}}, {0, 6, {20}}, {0, 18, {0}}}}},
            {0},
            true,
            true},
           {"Bloom[Yebis]",
            {{"Gs Presents-GlareNumLevels", true, {{0, 0, {7}}, {0, 12, {3}}}}},
            {0},
            true,
            true}}};
}

const std::string map_xml =
    "\xEF\xBB\xBF<?xml version=\"1.0\" encoding=\"utf-8\"?>\r\n<gparam>\r\n  <!-- Mine &amp; kept -->\r\n"
    "  <unk0D>True</unk0D>\r\n  <groups>\r\n    <group name1=\"Tone Map[Yebis]\" name2=\"\">\r\n"
    "      <param name1=\"GS Presents - ToneMap-Exposure\" name2=\"\" type=\"Float\">\r\n"
    "        <value id=\"0\" timeOfDay=\"12\">0.5</value>\r\n        <value id=\"0\" "
    "timeOfDay=\"18\">0.8</value>\r\n"
    "      </param>\r\n    </group>\r\n  </groups>\r\n</gparam>";

/// Every row of the file, as text.
Names rows_of(const std::string& bytes) {
  Names rows;
  for (const Gparam::Group& group : parse_gparam(unwrap_dcx(bytes)).groups) {
    for (const Gparam::Field& field : group.fields) {
      for (const Gparam::Row& row : field.rows)
        rows.push_back(
            fmt::format("{} {} {}: {}", field.key, row.id, row.time,
                        row.value.size() == 1 ? to_text(shortest(row.value[0])) : to_text(row.value)));
    }
  }
  return rows;
}

/// Those that the first file has and the second has not.
Names new_rows(const Path& file, const Path& other) {
  Names rows = rows_of(read_file(file, 1));
  const Names others = rows_of(read_file(other, 1));
  std::erase_if(rows, [&](const std::string& row) { return std::ranges::count(others, row) > 0; });
  return rows;
}

Triple warm_grade(const Triple& c) {
  const double grey = (c[0] + c[1] + c[2]) / 3;
  return {std::pow(0.8 * c[0] + 0.2 * grey, 0.85), 0.8 * c[1] + 0.2 * grey,
          0.03 + 0.9 * (0.8 * c[2] + 0.2 * grey)};
}

class Modding : public WithFrames {
 protected:
  Modding() {
    write_file("m11_01_0000.gparam", gparam_bytes(map_file()));
    write_file("grading.tpf", tpf_bytes({{"m11_01_CGrading0000", strip_dds(warm_grade)},
                                         {"m11_01_CGrading0020", strip_dds(std::identity())}}));
    run("tonemill import m11_01_0000.gparam --game sekiro --hour 18 --grading grading.tpf -o map.toml");
  }

  static std::string exported(const std::string& options, const std::string& base = "m11_01_0000.gparam",
                              const std::string& name = "mod.gparam") {
    return run(fmt::format("tonemill export --look map.toml {} --base {} -o {}", options, base, name)).err;
  }

  static void expect_whole_day(Game game, const std::vector<Bank>& banks) {
    Look look = parse_look(look_as_text(import_draw_parameters(game, banks, 12).look, {}), "saved");
    for (int step = 0; step <= 24 * 8; ++step) {
      const double hour = step / 8.0 + (step % 2 == 1 ? 0.0371 : 0);
      look.input.set("hour", hour);
      Look expected = look_at_hour(game, banks, hour);
      for (const Step& got : look.with_day_applied().steps) {
        EXPECT_EQ(got.enabled, expected.step(got.id).enabled) << got.id << " at " << hour;
        for (const auto& [key, keys] : got.day) {
          if (key == "enabled" || !std::holds_alternative<double>(got.args[key])) continue;
          EXPECT_NEAR(got.args.number(key), expected.step(got.id).args.number(key), 2e-5)
              << key << " at " << hour;
        }
      }
    }
  }
};

TEST_F(Modding, ALookHoldsTheWholeDayUnderTheUsersChanges) {
  for (const Game game : {Game::sekiro, Game::elden_ring}) expect_whole_day(game, {{map_file()}});
  write_image("a.exr", random_image({32, 32}, -6, 2), {}, 32);
  run("tonemill export --look map.toml --set fromsoft.curve.contrast=1.8 -o tuned.toml && mv "
      "m11_01_0000.gparam m11_01_0001.gparam &&"
      "tonemill render a.exr --look tuned.toml --hour 3 -o a.png && tonemill render a.exr --look "
      "m11_01_0001.gparam --game sekiro "
      "--grading grading.tpf --hour 3 --set fromsoft.curve.contrast=1.8 -o b.png && cmp a.png b.png");
  Look held = read_look_file("tuned.toml");
  held.set_from_text("fromsoft.exposure.exposure=2");
  held.input.set("hour", 3.0);
  EXPECT_EQ(held.with_day_applied().step("fromsoft.exposure").args.number("exposure"), 2);
}

TEST_F(Modding, ValueIdsAreListedPickedAndWrittenBack) {
  const std::string command = "tonemill import m11_01_0000.gparam --game sekiro -o map.toml";
  EXPECT_THAT(run(command).err, HasSubstr("has the value IDs 0, 10; 0 was taken; pick one with --value-id"));
  expect_refusal(shell(command + " --value-id 5"), 2, "0, 10");
  EXPECT_THAT(run(command + " --value-id 10").err, HasSubstr("exposure -1,"));
  exported("--set fromsoft.exposure.exposure=-2");
  EXPECT_EQ(new_rows("mod.gparam", "m11_01_0000.gparam"), Names{exposure_key + " 10 0: -2"});
}

TEST_F(Modding, OnlyWhatChangedIsWritten) {
  exported("--game sekiro --hour 18");
  EXPECT_TRUE(read_file("mod.gparam", 1) == read_file("m11_01_0000.gparam", 1));

  EXPECT_THAT(
      exported("--hour 18 --set fromsoft.exposure.exposure=1.3"),
      HasSubstr("fromsoft.exposure.exposure 0.8 → 1.3: Tone Map[Yebis] / " + exposure_key + ", at hour 18"));
  EXPECT_EQ(new_rows("mod.gparam", "m11_01_0000.gparam"), Names{exposure_key + " 0 18: 1.3"});
  EXPECT_EQ(read_file("mod.gparam", 1).size(), read_file("m11_01_0000.gparam", 1).size());

  exported("--set fromsoft.exposure.exposure=1.3");
  EXPECT_EQ(new_rows("mod.gparam", "m11_01_0000.gparam").size(), 3) << "with no hour, every key";

  exported(
      "--hour 15 --set fromsoft.exposure.exposure=1 --set fromsoft.curve.contrast=2 --set "
      "fromsoft.vignette.enabled=false");
  EXPECT_EQ(new_rows("mod.gparam", "m11_01_0000.gparam"),
            (Names{exposure_key + " 0 15: 1", "GS Presents - Vignetting Power 0 0: 0",
                   "GS Presents - ToneMap-ReinhardContrast 0 0: 2"}));
  EXPECT_EQ(new_rows("m11_01_0000.gparam", "mod.gparam"), Names{"GS Presents - Vignetting Power 0 0: 0.5"});
}

TEST_F(Modding, WhatCannotBeStoredIsNamed) {
  EXPECT_THAT(exported("--stage cdl --set fromsoft.glow.scale=3 --set fromsoft.exposure.lag_frames=9 --set "
                       "fromsoft.exposure.auto=false"),
              AllOf(HasSubstr("not stored: cdl: the game has no such stage"),
                    HasSubstr("leaves the group Glow Filter-Editor"),
                    HasSubstr("lag_frames: the game has no field"), HasSubstr("only numbers can be added")));
  EXPECT_TRUE(read_file("mod.gparam", 1) == read_file("m11_01_0000.gparam", 1));
  expect_refusal(shell("tonemill export --look map.toml -o mod.gparam"), 2, "--base");
  expect_refusal(shell("tonemill export --look gt7 --base m11_01_0000.gparam -o mod.gparam"), 2,
                 "Sekiro or Elden Ring");
}

TEST_F(Modding, TheCopyKeepsItsFormAndItsWrapper) {
  write_file("base.gparam.dcx", wrap_dcx(gparam_bytes(map_file())));
  exported("--hour 18 --set fromsoft.exposure.exposure=1.3", "base.gparam.dcx", "mod.gparam.dcx");
  EXPECT_TRUE(read_file("mod.gparam.dcx", 1).starts_with(dcx_signature));
  EXPECT_EQ(new_rows("mod.gparam.dcx", "base.gparam.dcx"), Names{exposure_key + " 0 18: 1.3"});

  write_file("base.gparam.xml", map_xml);
  exported("--hour 18 --set fromsoft.exposure.exposure=1.3", "base.gparam.xml", "mod.gparam.xml");
  EXPECT_EQ(read_file("mod.gparam.xml", 1), std::string(map_xml).replace(map_xml.find("0.8"), 3, "1.3"));
  exported("--hour 15 --set fromsoft.exposure.exposure=1 --set fromsoft.matrix.scale=1,0.5,2",
           "base.gparam.xml", "mod.gparam.xml");
  EXPECT_EQ(new_rows("mod.gparam.xml", "base.gparam.xml"),
            (Names{exposure_key + " 0 15: 1", "Tone Map Color Grading ColorScale 0 0: [1, 0.5, 2, 0]"}));
  expect_refusal(shell("tonemill export --look map.toml --base base.gparam.xml -o mod.gparam"), 2,
                 "must end in .xml");
}

TEST_F(Modding, AScreenshotComesBackAndShowsAChangeAsTheFrameWould) {
  const auto scene = [](int x, int y) {
    const double level = std::exp2(x / 10.0 - 6);
    return Triple{level * (0.6 + y / 80.0), level, level * (1.3 - y / 80.0)};
  };
  write_image("frame.exr", image_of({96, 64}, scene), {}, 32);
  // The meter and the bloom of the frame itself cannot be known from its screenshot.
  const std::string plain =
      " --look map.toml --set fromsoft.exposure.auto=false --set fromsoft.bloom.enabled=false --depth 8";
  run("tonemill render frame.exr -o shot.png" + plain);
  write_image("any.png", random_image({32, 32}, -6, 0), {.transfer = Transfer::srgb}, 8);
  for (const std::string name : {"shot.png", "any.png"}) {
    for (const char* look : {"map.toml", "elden-ring"}) {
      run(fmt::format("tonemill render {} --look {} --screenshot -o same.png", name, look));
      EXPECT_LE(largest_difference(read_image("same.png"), read_image(name)), 1.001 / 255) << name << look;
    }
  }
  for (const char* change : {"exposure.exposure=0.1", "curve.contrast=1.1", "grade.lut_id=20",
                             "matrix.saturation=0.5", "vignette.power=0"}) {
    run(
        fmt::format("tonemill render frame.exr {0} --set fromsoft.{1} -o true.png && tonemill render "
                    "shot.png --look map.toml --screenshot --set fromsoft.{1} -o preview.png",
                    plain, change));
    EXPECT_GT(largest_difference(read_image("true.png"), read_image("shot.png")), 10.0 / 255) << change;
    EXPECT_LT(largest_difference(read_image("true.png"), read_image("preview.png")), 3.001 / 255) << change;
  }
}

TEST_F(Modding, AStripHoldsTheGradeAndNoToneCurve) {
  run("tonemill strip grading.tpf 0 -o own.png && tonemill bake --look map.toml --target fromsoft -o "
      "same.png");
  EXPECT_EQ(largest_difference(read_image("same.png"), read_image("own.png")), 0);

  write_file("swap.cube", "LUT_3D_SIZE 2\n0 0 0\n0 0 1\n0 1 0\n0 1 1\n1 0 0\n1 0 1\n1 1 0\n1 1 1\n");
  run("tonemill bake --look map.toml --stage 'lut file=swap.cube' --target fromsoft -o both.png");
  const Triple own = pixel(read_image("own.png"), 11, 70);
  EXPECT_THAT(pixel(read_image("both.png"), 11, 70), is_near({own[2], own[1], own[0]}, 1e-6));
  for (const char* look : {"", "--look gt7"}) {
    run(fmt::format("tonemill bake {} --stage 'lut file=swap.cube' --target fromsoft -o lut.png", look));
    EXPECT_THAT(pixel(read_image("lut.png"), 11, 70), is_near({4 / 15.0, 6 / 15.0, 11 / 15.0}, 1e-6)) << look;
  }
  expect_refusal(shell("tonemill bake --look gt7 --target fromsoft -o none.png"), 2, "no grade");
}

TEST_F(Modding, EveryRealFileKeepsItsDayAndSurvivesAChange) {
  SKIP_WITHOUT_SHARED();
  int count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(shared_path("."))) {
    const std::string name = entry.path().string();
    if (name.find(".gparam") == std::string::npos || read_file(name, 1).substr(40, 4) == "KRAK") continue;
    SCOPED_TRACE(name);
    ++count;
    const bool is_elden_ring = name.find("elden") != std::string::npos;
    const Gparam file = parse_gparam(read_game_file(name));
    expect_whole_day(is_elden_ring ? Game::elden_ring : Game::sekiro, {{file}});
    run(fmt::format("tonemill import '{}' --game {} --hour 18 -o map.toml", name,
                    is_elden_ring ? "elden-ring" : "sekiro"));
    exported("--hour 18", "'" + name + "'");
    EXPECT_TRUE(read_file("mod.gparam", 1) == read_file(name, 1));

    const std::string told =
        exported("--hour 17 --set fromsoft.exposure.exposure=2.5 --set fromsoft.curve.white_balance=3",
                 "'" + name + "'");
    if (told.find("not stored") != std::string::npos) continue;
    EXPECT_EQ(new_rows("mod.gparam", name).size(), 2);
    EXPECT_LE(new_rows(name, "mod.gparam").size(), 2);
    Look modded = look_at_hour(Game::sekiro, {{parse_gparam(read_game_file("mod.gparam"))}}, 17);
    EXPECT_EQ(modded.step("fromsoft.exposure").args.number("exposure"), 2.5);
    EXPECT_EQ(modded.step("fromsoft.curve").args.number("white_balance"), 3);
  }
  EXPECT_GE(count, 9);
}

}  // namespace
}  // namespace tonemill::test
