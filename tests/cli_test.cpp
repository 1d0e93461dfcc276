#include <nlohmann/json.hpp>

#include "exr_files.h"
#include "formats/image_file.h"
#include "look/look_file.h"
#include "stages/catalogue.h"
#include "support.h"

namespace tonemill::test {
namespace {

using Cli = InFolder;

TEST_F(Cli, RendersAndSaysWhatItChose) {
  write_flat_exr("é a.exr", {0.3, 0.3, 0.3});
  const Outcome outcome = shell("tonemill render 'é a.exr' -o out.png --no-dither");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.err, "tonemill: é a.exr: layer rgba, linear rec709 (untagged), look gt7\n");
  EXPECT_THAT(pixel(read_image("out.png"), 3, 3), is_near({149 / 255.0, 149 / 255.0, 149 / 255.0}, 1e-9));
}

TEST_F(Cli, TheThreadCountChangesNoByte) {
  const Image noise = random_image({300, 200}, -8, 4);
  write_test_exr("a.exr", {300, 200}, {"R", "G", "B"},
                 [&](int x, int y, int c) { return noise.get(x, y, c); });
  for (const char* format : {"png", "exr"}) {
    EXPECT_EQ(shell(fmt::format("for n in 1 2 7; do tonemill render a.exr --threads $n -o $n.{0}; done; cmp "
                                "1.{0} 2.{0} && cmp 1.{0} 7.{0}",
                                format))
                  .status,
              0);
  }
}

TEST_F(Cli, EvalPrintsNineDigitsWithNoEncoding) {
  EXPECT_EQ(shell("tonemill eval --stage reinhard --exposure -1 --backend reference", "r,g,b\n1,2,nan\n").out,
            "0.333333333,0.5,0\n");
  expect_refusal(shell("tonemill eval --stage 'resolve samples=2'", "1,1,1"), 2,
                 "resolve: it needs neighbouring pixels");
  expect_refusal(shell("tonemill eval", "1,1,1\n1,oops,1"), 1, "line 2");
}

TEST_F(Cli, InfoGivesTheMeanOfFiniteSamples) {
  write_test_exr("a.exr", {2, 1}, {"Y"}, [](int x, int, int) { return x == 0 ? NAN : 3; });
  const auto info = nlohmann::json::parse(shell("tonemill info a.exr --json").out);
  EXPECT_EQ(info["width"], 2);
  EXPECT_EQ(info["channels"], nlohmann::json({"Y"}));
  EXPECT_EQ(info["mean"], nlohmann::json({3, 3, 3}));
  EXPECT_THAT(shell("tonemill render a.exr -o b.png").err, HasSubstr("not finite"));
}

TEST_F(Cli, ListsAndExplains) {
  const std::string looks = shell("tonemill looks").out;
  for (const std::string& name : built_in_look_names()) {
    EXPECT_THAT(looks, HasSubstr(name));
    EXPECT_THAT(shell("tonemill explain --look " + name).out, HasSubstr("output: "));
  }
  const std::string stages = shell("tonemill stages").out;
  for (const Stage& stage : catalogue()) EXPECT_THAT(stages, HasSubstr(stage.type));
  EXPECT_THAT(shell("tonemill stages hable").out, HasSubstr("white = 11.2"));
  EXPECT_THAT(shell("tonemill explain --set gt7.peak_nits=1000").out,
              HasSubstr("output: pq rec2020, 16 bits"));
}

TEST_F(Cli, ResolvesOneImageForEachSample) {
  write_flat_exr("dim.exr", {0.05, 0.05, 0.05}, 5, 37);
  write_flat_exr("glint.exr", {100, 100, 100}, 5, 37);
  ASSERT_EQ(
      shell("tonemill render --samples dim.exr glint.exr dim.exr dim.exr --stage resolve -o b.exr").status,
      0);
  EXPECT_LT(largest_difference(read_image("b.exr"), flat_image({5, 37}, {0.395165, 0.395165, 0.395165})),
            1e-6);
  expect_refusal(shell("tonemill render --samples dim.exr glint.exr -o b.png"), 2, "no 'resolve' stage");
}

TEST_F(Cli, PartialAlphaIsDividedOutBeforeTheCurve) {
  write_flat_exr("a.exr", {0.2, 0.2, 0.2, 0.2});
  shell(
      "tonemill render a.exr --stage reinhard --no-dither -o b.png; tonemill render a.exr --stage reinhard "
      "-o b.exr");
  EXPECT_NEAR(read_image("b.png").get(0, 0, 0) * 255, 188, 1e-9);
  EXPECT_NEAR(read_image("b.png").get(0, 0, 3) * 255, 51, 1e-9);
  EXPECT_NEAR(read_image("b.exr").get(0, 0, 0), 0.1, 1e-7);
  shell("tonemill render b.png --stage exposure -o c.exr");
  EXPECT_NEAR(read_image("c.exr").get(0, 0, 0), 0.1, 1e-3);
}

TEST_F(Cli, AlphaNeverHidesLight) {
  const auto channels_for = [](double last_light, double last_alpha, double other_alpha) {
    write_test_exr("a.exr", {8, 100}, {"R", "G", "B", "A"}, [&](int, int y, int c) {
      if (y == 99) return c == 3 ? last_alpha : last_light;
      return c == 3 ? other_alpha : 0.005;
    });
    EXPECT_EQ(shell("tonemill render a.exr -o b.png").status, 0);
    return read_image("b.png").channel_count;
  };
  EXPECT_EQ(channels_for(1, 1, 1), 3) << "opaque";
  EXPECT_EQ(channels_for(0, 0, 1), 4) << "an empty background";
  EXPECT_EQ(channels_for(0, 0, 0), 3) << "no coverage at all";
  EXPECT_EQ(channels_for(5, 0, 0.5), 3) << "a flame";
  EXPECT_EQ(read_image("b.png").get(0, 99, 0), 1);
}

TEST_F(Cli, BadInputGetsOneLineAndLeavesNothing) {
  write_flat_exr("a.exr", {1, 1, 1});
  write_file("text.exr", "not an image");
  write_image("old.png", random_image({8, 8}, -4, 0), {}, 8);
  const std::string old = read_file("old.png", 1);
  write_file("bad.toml", "[[stage]]\ntype = 'gt7'\npeak = 3\n");
  const std::vector<std::tuple<std::string, int, std::string>> cases{
      {"render missing.exr -o old.png", 1, "missing.exr: cannot open: No such file"},
      {"render text.exr -o old.png", 1, "text.exr: unsupported format"},
      {"render . -o old.png", 1, "one of the inputs"},
      {"render a.exr -o old.png/b.png", 1, "old.png"},
      {"render a.exr -o b.gif", 2, "unsupported format"},
      {"render a.exr -o ./a.exr", 1, "one of the inputs"},
      {"render a.exr -o old.png --set output.dither_mask=old.png", 1, "one of the inputs"},
      {"render a.exr -o old.png --layer diffuse", 1, "no layer 'diffuse'"},
      {"render a.exr -o old.png --look gt8", 2, "did you mean 'gt7'?"},
      {"render a.exr -o old.png --look bad.toml", 1, "bad.toml: line 3: unknown key 'peak'"},
      {"render a.exr -o old.png --stage habel", 2, "did you mean 'hable'?"},
      {"render a.exr -o old.png --exposure 99", 2, "from -32 to 32"},
      {"render a.exr -o old.png --depth 12", 2, "8, 10, 16"},
      {"render a.exr", 2, "--output is required"},
      {"rendr", 2, "did you mean 'render'?"}};
  for (const auto& [arguments, status, cause] : cases)
    expect_refusal(shell("tonemill " + arguments), status, cause);
  EXPECT_EQ(read_file("old.png", 1), old);
  EXPECT_EQ(files_here(), (Names{"a.exr", "bad.toml", "old.png", "text.exr"}));
}

TEST_F(Cli, AFullDiskLeavesTheOldFile) {
  write_flat_exr("a.exr", {0.3, 0.2, 0.1}, 512, 512);
  write_file("old.png", "kept");
  expect_refusal(shell("trap '' XFSZ; ulimit -f 4; tonemill render a.exr -o old.png"), 1,
                 "cannot write old.png");
  EXPECT_EQ(read_file("old.png", 1), "kept");
  EXPECT_EQ(files_here(), (Names{"a.exr", "old.png"}));
}

}  // namespace
}  // namespace tonemill::test
