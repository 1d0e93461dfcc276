// No command destroys a user's file, and no failure passes for success.

#include "sequence_files.h"

namespace tonemill::test {
namespace {

using UsersFiles = WithFrames;

TEST_F(UsersFiles, AreReplacedOnlyWhenAsked) {
  write_flat_exr("a.exr", {1, 1, 1});
  write_file("settings.conf", "Float colorMap.simpleExposure = 1\n");
  write_file("grey.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n");
  run("tonemill probe -o chart.exr && tonemill render chart.exr --look reinhard -o result.png && mkdir out");
  for (const auto& [name, command] : std::map<std::string, std::string>{
           {"user.conf", "export --look corona -o user.conf"},
           {"exported.toml", "export --look gt7 -o exported.toml"},
           {"imported.toml", "import settings.conf -o imported.toml"},
           {"captured.toml", "capture chart.exr result.png -o captured.toml"},
           {"baked.cube", "bake --target cube --size 9 -o baked.cube"},
           {"look.glsl", "shader --lang glsl -o look.glsl"},
           {"side.table0.dds", "shader --stage 'lut file=grey.cube' --lang glsl -o side.glsl"},
           {"trace.csv", "render a.exr --exposure auto -o b.png --trace trace.csv"},
           {"out/a.png", "render a.exr -o out/"}}) {
    SCOPED_TRACE(command);
    write_file(name, "# mine\n");
    EXPECT_THAT(run("tonemill " + command, 1).err, HasSubstr("--overwrite"));
    EXPECT_EQ(read_file(name, 1), "# mine\n");
    run(fmt::format("tonemill {0} --overwrite && tonemill {0}", command));  // It is then our own.
    run(fmt::format("echo '# changed' >>{}", name));
    run("tonemill " + command, 1);
  }
}

TEST_F(UsersFiles, OfAnotherTypeOrOfTheRunAreNeverReplaced) {
  write_frames({0, 0});
  write_file("settings.conf", "Float colorMap.simpleExposure = 1\n");
  write_file("table.csv", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n");
  run("cp -r in kept && cp table.csv kept.csv");
  for (const char* command :
       {"import settings.conf -o in/shot.0001.exr --overwrite",
        "shader --lang glsl -o in/shot.0001.exr --overwrite",
        "render in -o out --exposure auto --stage 'lut file=table.csv' --trace table.csv --overwrite",
        "corona in/*.exr",
        "corona --batch in/shot.0001.exr in/shot.0002.exr in/shot.0002.exr b.png --overwrite"})
    EXPECT_NE(shell(fmt::format("tonemill {}", command)).status, 0) << command;
  run("diff -r in kept && cmp table.csv kept.csv");
}

TEST_F(UsersFiles, AnOutputsNameIsNeverAWildcard) {
  write_flat_exr("a.exr", {1, 1, 1});
  write_file("b1.png", "mine");
  run("tonemill corona a.exr 'b[1].png' && test -f 'b[1].png'");
  EXPECT_EQ(read_file("b1.png", 1), "mine");
}

TEST_F(UsersFiles, AFolderWithAnEmptyNameIsTheCurrentOneAndNoMore) {
  const Reach reach({""});
  EXPECT_EQ(error_of([&] { reach.check("a.png"); }), "no error");
  EXPECT_THAT(error_of([&] { reach.check("../a.png"); }), HasSubstr("outside"));
}

TEST_F(UsersFiles, ABaseIsEditedInPlace) {
  write_file("user.conf", "Float colorMap.simpleExposure = 1\nInt progressive.maxPasses = 77\n");
  run("tonemill export --look corona --base user.conf -o user.conf && grep -q 'maxPasses = 77' user.conf");
  run("tonemill export --look corona -o user.conf", 1);
}

TEST_F(UsersFiles, ThatShareANameAreBothConvertedAndBothSurvive) {
  make_folder("in");
  write_flat_exr("in/game.exr", {1, 1, 1});
  write_image("in/game.png", flat_image({4, 4}, {0.5, 0.5, 0.5}), {.transfer = Transfer::srgb}, 8);
  run("cp in/game.png kept.png && tonemill render in -o out && tonemill render 'in/*.exr' -o in && tonemill "
      "render 'in/*.exr' -o in");
  EXPECT_EQ(listed("out"), "game.exr.png game.png\n");
  EXPECT_EQ(listed("in"), "game.exr game.exr.png game.png\n");
  run("cmp in/game.png kept.png");
}

TEST_F(UsersFiles, AFolderCanBeRenderedIntoItselfAgainAndAgain) {
  write_frames({0, 0});
  run("tonemill render in -o in --format jpg --resume");
  EXPECT_THAT(run("tonemill render in -o in --format jpg --resume").err, HasSubstr("2 up to date"));
  run("tonemill render in/shot.0001.exr -o new/deeper/x.png");
}

TEST_F(UsersFiles, ResumingSeesEveryFileThatWasRead) {
  write_frames({0, 0});
  write_file("grey.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n");
  write_file("c.ocio", R"(ocio_profile_version: 2
search_path: .
roles: {default: linear, scene_linear: linear}
displays: {screen: [!<View> {name: graded, colorspace: graded}]}
colorspaces:
  - !<ColorSpace> {name: linear}
  - !<ColorSpace> {name: graded, from_scene_reference: !<FileTransform> {src: grey.cube, interpolation: linear}}
)");
  const auto resumed = [](const std::string& config) {
    return run("export OCIO=$PWD/" + config +
               "; tonemill render in -o out --stage 'ocio encoding=srgb max_error=30' --resume")
        .err;
  };
  run("cp -p c.ocio a.ocio");
  resumed("a.ocio");
  EXPECT_THAT(resumed("a.ocio"), HasSubstr("rendered 0 of 2"));
  EXPECT_THAT(resumed("c.ocio"), HasSubstr("rendered 2 of 2"));
  write_file("grey.cube", "LUT_1D_SIZE 2\n0 0 0\n0.5 0.5 0.5\n");
  EXPECT_THAT(resumed("c.ocio"), HasSubstr("rendered 2 of 2"));

  run("cp -rp in twin && tonemill render in -o twins --resume");
  EXPECT_THAT(run("tonemill render twin -o twins --resume").err, HasSubstr("rendered 2 of 2"));
}

TEST_F(UsersFiles, AFramesShardDoesNotDependOnWhichOthersExist) {
  write_frames({0, 0, 0, 0}, 2);
  run("tonemill render in -o out --shard 1/2");
  write_frames({0}, 6);
  run("tonemill render in -o out --shard 2/2");
  EXPECT_EQ(listed("out"), "shot.0002.png shot.0003.png shot.0004.png shot.0005.png shot.0006.png\n");
}

TEST_F(UsersFiles, NoneIsLeftOutInSilence) {
  make_folder("in");
  for (int frame = 995; frame <= 1002; ++frame)
    write_flat_exr(fmt::format("in/shot.{}.exr", frame), {1, 1, 1});
  for (const char* input : {"'in/shot.####.exr'", "in"})
    EXPECT_THAT(run(fmt::format("tonemill render {} -o out", input)).err, HasSubstr("rendered 8 of 8"));
  write_file("in/other.psd", "8BPS");
  EXPECT_THAT(run("tonemill render in -o out", 1).err, HasSubstr("in/other.psd: left out"));
}

TEST_F(UsersFiles, APipeInAFolderIsPassedOver) {
  write_frames({0, 0});
  run("mkfifo in/pipe.exr && timeout 20 \"$PROGRAM\" render in -o out");
}

TEST_F(UsersFiles, AKilledRunsDraftsAreClearedAndADryRunMakesNothing) {
  write_frames({0, 0}, 1, {256, 256});
  EXPECT_NE(shell("ulimit -f 16; tonemill render in -o out").status, 0);
  EXPECT_THAT(shell("ls -A out").out, HasSubstr(".part"));
  run("tonemill render in -o out");
  EXPECT_THAT(shell("ls -A out").out, Not(HasSubstr(".part")));
  run("tonemill submit in -o frames --exposure auto --encode a.mp4 --dry-run");
  EXPECT_EQ(files_here(), (Names{"in", "out"}));
}

TEST_F(UsersFiles, AnAvifIsReadableOrRefused) {
  write_flat_exr("in.exr", {0.2, 0.2, 0.2});
  run("tonemill render in.exr --size 4000x9000 -o tall.avif");
  EXPECT_EQ(open_image("tall.avif").display, (Extent{4000, 9000}));
  EXPECT_THAT(run("tonemill render in.exr --size 32769x2 -o wide.avif", 1).err,
              HasSubstr("could not be read"));
  EXPECT_FALSE(exists(Path("wide.avif")));
}

}  // namespace
}  // namespace tonemill::test
