// Parameters that are keyed by frame.

#include "look/look_file.h"
#include "sequence_files.h"
#include "tonemill/tonemill.h"

namespace tonemill::test {
namespace {

using KeyedLooks = WithFrames;

const std::string keyed_look = R"(version = 1
[[stage]]
type = "exposure"
scale = { 2 = 1, 6 = 16 }
[[stage]]
type = "cdl"
slope = { 1 = 1, 5 = [1, 0.5, 0] }
)";

TEST(Keys, MoveEvenlyAndAnExposureInStops) {
  const Look opened = parse_look(keyed_look, "keyed");
  for (const Look& look : {opened, parse_look(look_as_text(opened, {}), "saved"),
                           look_of({"exposure scale=2:1, 6:16", "cdl slope=1:1,5:1,0.5,0"})}) {
    EXPECT_THAT(eval(look, {0.01, 0.01, 0.01}), is_near({0.01, 0.01, 0.01}, 1e-7))
        << "with no frame, the first keys";
    EXPECT_THAT(eval(look.at_frame(3), {0.01, 0.01, 0.01}), is_near({0.02, 0.015, 0.01}, 1e-7));
    EXPECT_THAT(eval(look.at_frame(99), {0.01, 0.01, 0.01}), is_near({0.16, 0.08, 0}, 1e-7));
  }
  EXPECT_NEAR(eval(look_of({"exposure ev100=0:15,10:5"}).at_frame(4), {2457.6, 0, 0})[0], 1,
              1e-6);  // 1.2 · 2^11.
}

TEST(Keys, ThatAreWrongAreNamed) {
  const auto error_in = [](const std::string& line) {
    return error_of(
        [&] { parse_look("[[stage]]\ntype = 'half'\n[[stage]]\ntype = 'exposure'\n" + line, "a"); });
  };
  EXPECT_THAT(error_in("stops = { 1 = 99 }"), HasSubstr("line 5: stops is 99"));
  EXPECT_THAT(error_in("stops = { first = 1 }"), HasSubstr("is a number, not 'first'"));
  EXPECT_THAT(error_in("stops = { 1.5 = 1 }"), HasSubstr("in quotes"));
  EXPECT_THAT(error_in("stops = {}"), HasSubstr("no keys"));
  EXPECT_THAT(error_of([] { look_of({"exposure stops=1:2:3"}); }), HasSubstr("FRAME:VALUE"));
  EXPECT_THAT(error_of([] { look_of({"fromsoft.curve mode=1:8,2:7"}); }), HasSubstr("cannot be keyed"));
}

TEST_F(KeyedLooks, GiveAFrameTheSameValueWhereverItIsRendered) {
  make_folder("in");
  for (int frame = 1; frame <= 6; ++frame) write_flat_exr(frame_name(frame), {0.01, 0.01, 0.01}, 16, 16);
  write_file("keyed.toml", keyed_look);
  run("tonemill render in --look keyed.toml -o all/ --format exr && tonemill render in --look keyed.toml "
      "--frames 3 -o some/ --format exr && "
      "tonemill render in/shot.0003.exr --look keyed.toml -o alone.exr && tonemill render in/shot.0001.exr "
      "--look keyed.toml --frame 3 -o asked.exr");
  for (const char* name : {"all/shot.0003.exr", "some/shot.0003.exr", "alone.exr", "asked.exr"})
    EXPECT_THAT(pixel(read_image(name), 0, 0), is_near({0.02, 0.015, 0.01}, 2e-5)) << name;

  run("tonemill render in --look as-is -o clip.mov && tonemill render clip.mov --look keyed.toml -o "
      "graded.mov && "
      "tonemill render graded.mov --look as-is -o video.####.exr && tonemill render clip.mov --look "
      "keyed.toml -o frame.####.exr && "
      "tonemill render clip.mov --at 0.083 --look keyed.toml -o at.exr");
  for (const char* name : {"video.0003.exr", "frame.0003.exr", "at.exr"})
    EXPECT_THAT(pixel(read_image(name), 0, 0), is_near({0.02, 0.015, 0.01}, 6e-4)) << name;

  const api::PreparedLook prepared(api::Look::load("keyed.toml"));
  api::FrameState state;
  std::array<float, 3> in{0.01, 0.01, 0.01}, out{};
  const auto pixels = [](const float* data) {
    return api::Pixels::interleaved(data, 1, 1, 3, api::Sample::f32);
  };
  for (int frame = 1; frame <= 3; ++frame)
    prepared.render(pixels(in.data()), pixels(out.data()), state, 0.04);
  EXPECT_THAT((Triple{out[0], out[1], out[2]}), is_near({0.02, 0.015, 0.01}, 1e-6));
}

TEST_F(KeyedLooks, ResumeOnlyTheFramesThatAKeyHasMoved) {
  write_frames({0, 0, 0, 0});
  run("tonemill render in --exposure 1:0,2:0,4:1 -o out");
  EXPECT_THAT(run("tonemill render in --exposure 1:0,2:0,4:2 -o out --resume").err,
              HasSubstr("rendered 2 of 4"));
}

}  // namespace
}  // namespace tonemill::test
