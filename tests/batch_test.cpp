#include <nlohmann/json.hpp>

#include "jobs/sequence/frame_numbers.h"
#include "sequence_files.h"
#include "support.h"

namespace tonemill::test {
namespace {

using Batches = WithFrames;

TEST_F(Batches, EveryWayToNameTheFramesFindsThem) {
  write_frames({0, 0, 0}, 999);
  write_file("in/notes.txt", "not a picture");
  write_file("in/._shot.0999.exr", "macOS's");
  for (const char* input :
       {"in", "in/", "'in/*.exr'", "'in/*'", "in/*.exr", "'in/shot.####.exr'", "in/shot.%04d.exr",
        "in/shot.%d.exr", "'in/shot.@@@@.exr'", "'in/shot.$F4.exr'"}) {
    run(fmt::format("rm -rf out && tonemill render {} -o out", input));
    EXPECT_EQ(listed("out"), "shot.0999.png shot.1000.png shot.1001.png\n") << input;
  }
  run("tonemill render in -o 'a/f_%05d.jpg' && tonemill render in -o 'b/*_v2.tif' && tonemill render in -o c "
      "--format avif");
  EXPECT_EQ(listed("a b c"),
            "a: f_00999.jpg f_01000.jpg f_01001.jpg b: shot.0999_v2.tif shot.1000_v2.tif shot.1001_v2.tif c: "
            "shot.0999.avif shot.1000.avif shot.1001.avif\n");
  expect_refusal(shell("tonemill render 'in/other.####.exr' -o out"), 1, "no file matches");
}

TEST_F(Batches, NumbersMayBeNegativeOrLongAndGoInOrder) {
  for (const char* number : {"-10", "-2", "9", "10", "20261231000"})
    write_flat_exr(fmt::format("f.{}.exr", number), {1, 1, 1});
  const Outcome outcome = run("tonemill render 'f.#.exr' -o 'out/g.%d.png' --json", 1);  // For the gaps.
  std::vector<FrameNumber> order;
  for (const std::string_view line : words(outcome.out, "\n")) {
    if (const auto facts = nlohmann::json::parse(line); facts["status"] == "rendered")
      order.push_back(facts["frame"]);
  }
  EXPECT_EQ(order, (std::vector<FrameNumber>{-10, -2, 9, 10, 20261231000}));
  EXPECT_TRUE(exists(Path("out/g.-10.png")));
}

TEST_F(Batches, AFileWithAPatternsMarksInItsNameIsAFile) {
  for (const char* name : {"a#1", "b@2x", "100%d", "c[1]", "d####"}) {
    write_flat_exr(std::string(name) + ".exr", {1, 1, 1});
    run(fmt::format("tonemill render '{0}.exr' -o '{0}.png' && test -f '{0}.png'", name));
  }
}

TEST_F(Batches, AGapIsReportedAndFailsTheRun) {
  write_frames({0, 0, 0, 0, 0, 0, 0});
  for (const int frame : {2, 4, 5}) remove(frame_name(frame));
  EXPECT_THAT(run("tonemill render in -o out", 1).err, HasSubstr("in/shot.####.exr: missing frames: 2, 4-5"));
  EXPECT_THAT(run("tonemill render in -o part --frames 1-9x2", 1).err, HasSubstr("missing frames: 5, 9"));
  EXPECT_EQ(listed("part"), "shot.0001.png shot.0003.png shot.0007.png\n");
}

TEST(FrameLists, AreReadAsTyped) {
  EXPECT_EQ(parse_frames("5, -3--1 ,10-14x2,5"), (std::vector<FrameNumber>{-3, -2, -1, 5, 10, 12, 14}));
  for (const char* wrong : {"", "3-1", "1-", "1-5x0", "a", "1.5"})
    EXPECT_THAT(error_of([&] { parse_frames(wrong); }), HasSubstr("rising ranges")) << wrong;
  EXPECT_THAT(error_of([] { parse_frames("1-99999999999"); }), HasSubstr("more than"));
  for (const char* wrong : {"0/4", "5/4", "2", "1/2/3"})
    EXPECT_THAT(error_of([&] { Shard::parse(wrong); }), HasSubstr("K from 1")) << wrong;
}

TEST_F(Batches, ABadFileIsNamedAndTheRestGoOn) {
  write_frames({0, 0, 0});
  resize_file(frame_name(2), 900);
  for (const char* options : {"", "--exposure auto"}) {
    EXPECT_THAT(run(fmt::format("rm -rf out && tonemill render in -o out {}", options), 1).err,
                HasSubstr("in/shot.0002.exr: the file is "));
    EXPECT_EQ(listed("out"), "shot.0001.png shot.0003.png\n");
  }
}

TEST_F(Batches, ClashingNamesAreRefusedBeforeAnythingIsWritten) {
  write_frames({0, 0});
  run("cp -r in other");
  expect_refusal(shell("tonemill render in other -o out"), 2, "would both be written to out/shot.0001.png");
  expect_refusal(shell("tonemill render in -o one.png"), 2, "give a folder, or a name with #### or *, as -o");
  expect_refusal(shell("tonemill render in -o other/../in --format exr"), 1, "it is one of the inputs");
  EXPECT_EQ(files_here(), (Names{"in", "other"}));
}

TEST_F(Batches, ResumeRedoesWhatIsMissingOrStale) {
  write_frames({0, 0, 0, 0});
  const std::string look = "version = 1\n[[stage]]\ntype = 'gt7'\n";
  write_file("look.toml", look);
  const auto resumed = [](const std::string& more = "") {
    return run("tonemill render in -o out --look look.toml --resume " + more).err;
  };
  run("tonemill render in -o out --look look.toml");
  EXPECT_THAT(resumed(), HasSubstr("rendered 0 of 4"));
  remove(Path("out/shot.0001.png"));
  resize_file(Path("out/shot.0002.png"), 100);
  write_frames({1}, 3);
  EXPECT_THAT(resumed(), HasSubstr("rendered 3 of 4"));
  EXPECT_THAT(resumed("--depth 16"), HasSubstr("rendered 4 of 4"));
  write_file("look.toml", look + "[[stage]]\ntype = 'contrast'\n");
  EXPECT_THAT(resumed("--depth 16"), HasSubstr("rendered 4 of 4"));
  resumed("--exposure auto");
  write_frames({3}, 4);  // Its neighbours' exposure moves with it.
  EXPECT_THAT(resumed("--exposure auto"), HasSubstr("rendered 4 of 4"));
}

TEST_F(Batches, NoPartialFileStandsAfterAFullDiskOrAKill) {
  write_frames({0, 0}, 1, {256, 256});
  EXPECT_THAT(run("trap '' XFSZ; ulimit -f 16; tonemill render in -o full", 1).err,
              HasSubstr("cannot write full/shot.0002.png"));
  EXPECT_EQ(shell("ls -A full").out, "");
  EXPECT_NE(shell("ulimit -f 16; tonemill render in -o killed").status, 0);  // By the signal, in mid-write.
  EXPECT_EQ(listed("killed"), "\n");
}

TEST_F(Batches, ATerminalGetsABarAndALogPlainLines) {
  write_frames({0, 0});
  const std::string log = run("tonemill render in -o out").err;
  EXPECT_THAT(log, HasSubstr("2/2 out/shot.0002.png"));
  EXPECT_THAT(log, Not(HasSubstr("\r")));
  EXPECT_THAT(run(R"(script -qec '"$PROGRAM" render in -o out' /dev/null)").out,
              testing::ContainsRegex("\\[#+ +\\] 1/2 .* a second, 0:0. left"));
}

}  // namespace
}  // namespace tonemill::test
