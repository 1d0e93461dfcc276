#include <map>

#include "analysis/accuracy.h"
#include "look/look_file.h"
#include "sequence_files.h"
#include "support.h"

namespace tonemill::test {
namespace {

class Capture : public WithFrames {
 protected:
  Capture() { run("tonemill probe -o chart.exr"); }

  /// A command that turns $in into $out.
  static void send(const std::string& program, const std::string& in, const std::string& out) {
    run(fmt::format("in='{}' out='{}'; {}", in, out, program));
  }

  static std::string ffmpeg(const std::string& filters) {
    return fmt::format(
        "ffmpeg -v error -y -i $in -vf "
        "{},zscale=tin=linear:t=iec61966-2-1:pin=bt709:p=bt709:min=gbr:m=gbr:rin=pc:r=pc,format=gbrp,format="
        "rgb24 -compression_level 1 $out",
        filters);
  }

  static std::string ours(const std::string& options) { return "tonemill render $in -o $out " + options; }

  /// Captures the program, and compares the look with it on the corpus's photographs, or else on random
  /// colours.
  static std::string expect_captured(const std::string& program) {
    send(program, "chart.exr", "result.png");
    std::string report = run("tonemill capture chart.exr result.png -o look.toml").out;
    write_image("random.exr", random_image({128, 128}, -6, 1), {}, 16);
    Names pictures{"random.exr"};
    if (exists(shared_path("corpus/photos"))) pictures.clear();
    std::error_code none;
    for (const auto& photo : std::filesystem::directory_iterator(shared_path("corpus/photos"), none)) {
      pictures.push_back(photo.path().stem().string() + ".exr");
      run(fmt::format("tonemill render '{}' --look as-is --alpha flatten --depth 16 -o {}",
                      photo.path().string(), pictures.back()));
    }
    for (const std::string& picture : pictures) {
      send(program, picture, "theirs.png");
      send(ours("--look look.toml --no-dither"), picture, "ours.png");
      const Spread codes = difference_between(read_image("ours.png"), read_image("theirs.png"),
                                              {.transfer = Transfer::srgb}, 255)
                               .codes;
      EXPECT_LE(codes.mean, 1) << picture;
      EXPECT_LE(codes.percentile_99, 3.001) << picture;
    }
    return report;
  }
};

TEST_F(Capture, RecoversFfmpegsToneMapper) {
  EXPECT_THAT(expect_captured(ffmpeg("tonemap=hable")), HasSubstr("a shaped 3D LUT: mean"));
  EXPECT_GT(read_image("look.fit.png").extent.width, 500);
}

TEST_F(Capture, RecoversAnOpenColorIoView) {
  const std::string config = (source_path("tests/data/config.ocio")).string();
  expect_captured(
      fmt::format("OCIO='{}' ocioconvert --view $in 'Linear Rec.709' v.exr sRGB 'Log film' && tonemill "
                  "render v.exr --input-space srgb --look as-is --no-dither -o $out",
                  config));
}

TEST_F(Capture, FindsAStageAndItsParametersThroughSharpeningAndJpeg) {
  send(ours("--stage 'exposure stops=0.7' --stage 'reinhard.extended white=6' --set output.encoding=gamma"),
       "chart.exr", "plain.png");
  run("ffmpeg -v error -i plain.png -vf unsharp=5:5:0.8 -pix_fmt yuvj420p -q:v 3 result.jpg");
  EXPECT_THAT(run("tonemill capture chart.exr result.jpg -o look.toml").out,
              HasSubstr("the stage reinhard.extended"));
  Look look = read_look_file("look.toml");
  EXPECT_NEAR(look.step("exposure").args.number("stops"), 0.7, 0.02);
  EXPECT_NEAR(look.step("reinhard.extended").args.number("white"), 6, 0.1);
  EXPECT_EQ(look.output.text("encoding"), "gamma");
}

TEST_F(Capture, TakesCurvesAndAMatrixWhereTheyAreEnough) {
  const std::string curves = "--stage 'cdl power=1.3,1,0.8' --stage reinhard --stage 'contrast amount=1.1'";
  send(ours(curves), "chart.exr", "a.png");
  EXPECT_THAT(run("tonemill capture chart.exr a.png -o a.toml").out,
              HasSubstr("a curve for each channel: mean"));
  send(ours("--stage 'matrix matrix=0.8,0.1,0.1,0.2,0.7,0.1,0,0.1,0.9' " + curves), "chart.exr", "b.png");
  EXPECT_THAT(run("tonemill capture chart.exr b.png -o b.toml").out, HasSubstr("with a matrix before: mean"));
  EXPECT_NEAR(read_look_file("b.toml").step("before").args.numbers("matrix")[3], 0.2, 0.005);
}

TEST_F(Capture, ABaselineIsolatesAnOperatorAndSeveralValuesMakeASlider) {
  const auto program = [](double stops) {
    return ffmpeg(fmt::format("exposure={},tonemap=reinhard:desat=0", stops));
  };
  for (const int stops : {-1, 0, 1}) send(program(stops), "chart.exr", fmt::format("at{}.png", stops));
  run("tonemill capture chart.exr at1.png --baseline at0.png -o one.toml");
  EXPECT_THAT(eval(read_look_file("one.toml"), {0.2, 0.1, 0.05}), is_near({0.4, 0.2, 0.1}, 0.003));

  EXPECT_THAT(run("tonemill capture chart.exr at-1.png at0.png at1.png --values=-1,0,1 --baseline at0.png -o "
                  "slider.toml")
                  .out,
              HasSubstr("at 0, blended from its neighbours alone"));
  Look slider = read_look_file("slider.toml");
  slider.set_from_text("captured.value=0.5");
  on_every_backend([&](Backend backend) {
    EXPECT_THAT(eval(slider, {0.2, 0.1, 0.05}, backend), is_near({0.2828, 0.1414, 0.0707}, 0.004));
  });
}

TEST_F(Capture, ALinearResultIsAnOperatorAndKeepsItsHighlights) {
  send(ours("--stage 'cdl power=0.8,0.9,0.7' --stage 'add from=cdl'"), "chart.exr", "a.exr");
  run("tonemill capture chart.exr a.exr -o a.toml");
  EXPECT_THAT(eval(read_look_file("a.toml"), {100, 100, 100}), is_near({79.62, 126.19, 50.24}, 0.5));
}

TEST_F(Capture, RefusesWhatIsNotTheChartWithTheCause) {
  send(ours(""), "chart.exr", "good.png");
  for (const auto& [filter, cause] : std::map<std::string, std::string>{{"crop=3800:2160", "cropped"},
                                                                        {"scale=1920:1080", "resized"},
                                                                        {"vflip", "does not rise"},
                                                                        {"vignette", "not of this chart"},
                                                                        {"noise=alls=40", "not flat"}}) {
    run(fmt::format("ffmpeg -v error -y -i good.png -vf {} -pix_fmt rgb24 -compression_algo raw bad.tif",
                    filter));
    expect_refusal(shell("tonemill capture chart.exr bad.tif -o look.toml"), 1, cause);
  }
  expect_refusal(shell("tonemill capture good.png chart.exr -o look.toml"), 1, "name the chart first");
  EXPECT_EQ(files_here(), (Names{"bad.tif", "chart.exr", "good.png"}));
}

}  // namespace
}  // namespace tonemill::test
