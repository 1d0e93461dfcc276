#include "sequence_files.h"
#include "tonemill/tonemill.h"

namespace tonemill::test {
namespace {

class Api : public WithFrames {
 protected:
  static api::Pixels one_pixel(const std::array<float, 3>& colour) {
    return api::Pixels::interleaved(colour.data(), 1, 1, 3, api::Sample::f32);
  }

  static float next_frame(const api::PreparedLook& prepared, api::FrameState& state, float grey) {
    const std::array light{grey, grey, grey};
    std::array<float, 3> result{};
    prepared.render(one_pixel(light), one_pixel(result), state, 1);
    return result[1];
  }
};

TEST_F(Api, StagesLandWhereTheyBelongAndCanBeMoved) {
  api::Look look = api::Look::load("gt7");
  const api::Look original = look;
  look.add("white_balance temperature=4000");
  look.add("cdl");
  look.add("saturation before=exposure");
  EXPECT_EQ(look.ids(), (Names{"saturation", "exposure", "white_balance", "gt7", "cdl"}));
  EXPECT_EQ(look.insert(1, "exposure"), "exposure-2");
  look.move("saturation", 5);
  look.move("cdl", 0);
  look.remove("exposure");
  const Names ids{"cdl", "exposure-2", "white_balance", "gt7", "saturation"};
  EXPECT_EQ(look.ids(), ids);
  EXPECT_THAT(error_of([&] { look.insert(9, "bloom"); }), HasSubstr("0 to 5"));
  EXPECT_THAT(error_of([&] { look.remove("gt8"); }), HasSubstr("did you mean 'gt7'"));
  EXPECT_EQ(look.ids(), ids);
  EXPECT_EQ(original.ids(), (Names{"exposure", "gt7"}));

  api::Look empty;
  for (const char* stage : {"gt7", "bloom"}) empty.add(stage);
  EXPECT_EQ(empty.ids(), (Names{"gt7", "bloom"}));
}

TEST_F(Api, AWrongChangeIsRefusedAndSpoilsNoFrame) {
  api::Look look;
  look.add("exposure");
  const api::PreparedLook prepared(look);
  api::FrameState state;
  EXPECT_THAT(error_of([&] { state.set("exposure.stop", 1); }), HasSubstr("did you mean 'stops'"));
  state.set("exposur.stops", 1);  // Only a look can tell that this is wrong.
  EXPECT_THAT(error_of([&] { next_frame(prepared, state, 1); }), HasSubstr("did you mean 'exposure'"));
  EXPECT_THAT(error_of([&] { state.set("exposure.stops", 99); }), HasSubstr("32"));
  EXPECT_THAT(error_of([&] { api::FrameState(prepared).set("exposur.stops", 1); }),
              HasSubstr("did you mean 'exposure'"));
  for (const double stops : {1, 2, -1}) {
    state.set("exposure.stops", stops);
    EXPECT_FLOAT_EQ(next_frame(prepared, state, 1), std::exp2(stops));
  }
}

TEST_F(Api, AStructuralParameterCanChangeBetweenFrames) {
  api::Look look;
  look.add("bt2390 source_peak_nits=4000 target_peak_nits=1000");
  const api::PreparedLook prepared(look);
  api::FrameState state;
  for (const double peak_nits : {1000, 2000, 1000}) {
    state.set("bt2390.target_peak_nits", peak_nits);
    api::Look planned = look;
    planned.set("bt2390.target_peak_nits", peak_nits);
    api::FrameState fresh;
    for (const float grey : {100.0F / 203, 15.0F})
      EXPECT_EQ(next_frame(prepared, state, grey), next_frame(api::PreparedLook(planned), fresh, grey));
  }
}

TEST_F(Api, AResultKnowsItsSignal) {
  const std::array light{4.0F, 0.5F, 0.1F};
  write_flat_exr("in.exr", {4, 0.5, 0.1F}, 1, 1);
  for (const auto& [name, peak_nits] :
       std::map<std::string, std::optional<double>>{{"gt7", 1000}, {"elden-ring", {}}}) {
    std::array<float, 3> floats{};
    const api::PreparedLook prepared(api::Look::load(name), {.peak_nits = peak_nits});
    api::write_image("memory.png", prepared.render(one_pixel(light), one_pixel(floats)).pixels, {}, 16);
    api::render_file(
        "in.exr", "file.png",
        {.look = {.look = name, .peak_nits = peak_nits}, .output = {.depth = 16, .no_dither = true}});
    EXPECT_EQ(open_image("memory.png").signal.describe(), open_image("file.png").signal.describe());
    EXPECT_LT(largest_difference(read_image("memory.png"), read_image("file.png")), 2.0 / 65535) << name;
  }
}

TEST_F(Api, ALookIsCheckedForNoMadeUpSize) {
  api::Look look;
  look.add("resolve samples=9");
  EXPECT_EQ(api::PreparedLook(look).output_size(18, 27), std::pair(2, 3));
  run("tonemill explain --stage 'resolve samples=7'");
}

TEST_F(Api, AdviceNamesOnlyOptionsThatTheCallerHas) {
  api::Look look;
  look.add("bloom");
  EXPECT_THAT(error_of([&] { api::bake(look, "cube", "a.cube"); }), HasSubstr("the option skip_spatial"));
  EXPECT_THAT(error_of([&] { api::shader_text(look, "glsl"); }), HasSubstr("use write_shader"));
}

TEST_F(Api, ABatchIsReportedAndCanBeInterrupted) {
  write_frames({0, 0, 0, 0});
  remove(frame_name(2));
  write_file(frame_name(3), "bad");
  const Report report = api::render_files({"in"}, "out");
  EXPECT_FALSE(report.is_complete);
  ASSERT_EQ(report.files.size(), 3);
  EXPECT_EQ(report.files[0].read, std::vector{absolute(frame_name(1))});
  EXPECT_EQ(report.files[0].written, std::vector<Path>{"out/shot.0001.png"});
  EXPECT_EQ(report.files[1].status, FileReport::Status::failed);
  EXPECT_THAT(report.gaps.at(0).runs, testing::ElementsAre(std::pair(2, 2)));
  EXPECT_THAT(error_of([] { api::render_file("in", "out"); }), HasSubstr("shot.0003.exr"));
  EXPECT_THAT(
      error_of([] { api::render_files({"in"}, "none", {}, {.is_interrupted = [] { return true; }}); }),
      HasSubstr("interrupted"));
  EXPECT_FALSE(exists(Path("none")));
  EXPECT_THAT(
      error_of([] { api::render_files({"in"}, "a.mp4", {}, {.is_interrupted = [] { return true; }}); }),
      HasSubstr("interrupted, so a.mp4 was not written"));
}

TEST_F(Api, ARunHasOneLookHoweverItsFilesChange) {
  write_frames(std::vector(12, 0.0));
  const auto write_look = [](int level) {
    write_file("grey.cube", fmt::format("LUT_1D_SIZE 2\n0 0 0\n{0} {0} {0}\n", 1.0 / level));
    write_file("look.toml", fmt::format("[[stage]]\ntype = 'exposure'\nstops = {}\n[[stage]]\ntype = "
                                        "'lut'\nfile = 'grey.cube'\nspace = 'srgb'\n",
                                        level));
  };
  write_look(1);
  api::render_files({"in"}, "out", {.look = {.look = "look.toml"}},
                    {.on_file = [&](const FileReport&) { write_look(3); }});
  run("cmp out/shot.0001.png out/shot.0012.png");
}

}  // namespace
}  // namespace tonemill::test
