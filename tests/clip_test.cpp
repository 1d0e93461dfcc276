// Clips as input. ffmpeg makes them, and ffprobe reads what we make of them.

#include "formats/image_file.h"
#include "jobs/clip/scene_peak.h"
#include "support.h"

namespace tonemill::test {
namespace {

class Clips : public InFolder {
 protected:
  /// A filter, since ffmpeg 7.1 and later take the tags from the frames.
  static constexpr const char* hdr10 =
      "setparams=color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc";

  static std::string run(const std::string& command) {
    const Outcome outcome = shell(command);
    EXPECT_EQ(outcome.status, 0) << command << "\n" << outcome.err;
    return outcome.out;
  }

  static void make(const std::string& arguments) { run("ffmpeg -v error -y " + arguments); }

  static std::string probe(const std::string& entries, const std::string& name, const char* stream = "v") {
    return run(fmt::format("ffprobe -v error -select_streams {} -show_entries {} -of default=nw=1:nk=1 {}",
                           stream, entries, name));
  }
};

TEST_F(Clips, CodesBecomeTheLightThatTheStandardsGive) {
  // Reference white by BT.2408, in narrow-range codes: 58 % of PQ and 75 % of HLG.
  for (const auto& [transfer, code] : {std::pair("smpte2084", 573), {"arib-std-b67", 721}}) {
    make(
        fmt::format("-f lavfi -i 'color=s=32x16:d=0.2,format=yuv420p10le,geq={}:512:512' -vf "
                    "{},setparams=color_trc={} -c:v ffv1 white.mkv",
                    code, hdr10, transfer));
    run("tonemill render white.mkv --look as-is -o white.exr");
    EXPECT_THAT(pixel(read_image("white.exr"), 5, 5), is_near({1, 1, 1}, 0.005)) << transfer;
  }
}

TEST_F(Clips, EveryLayoutGivesItsColour) {
  for (const char* format :
       {"yuv420p", "yuvj422p", "yuv444p12le", "yuv411p", "bgr0", "gbrp10le", "yuva420p"}) {
    const bool is_jpeg = format == std::string("yuvj422p");
    make(fmt::format(
        "-f lavfi -i color=c=0xC04020:s=34x18:d=0.1,format=rgb24,scale=33:17 -pix_fmt {} -c:v {} a.mkv",
        format, is_jpeg ? "mjpeg -q 1" : "ffv1"));
    EXPECT_THAT(pixel(read_image("a.mkv"), 20, 16), is_near({192 / 255.0, 64 / 255.0, 32 / 255.0}, 0.012))
        << format;
  }
}

TEST_F(Clips, KeepEveryFrameItsTimeAndTheSoundButNotTheLocation) {
  make(
      fmt::format("-f lavfi -i testsrc2=s=64x48:r=30:d=1 -f lavfi -i sine=d=1 -vf "
                  "\"select='gt(n,2)*lt(mod(n,7),5)',{}\" -fps_mode vfr "
                  "-metadata artist=Maker -metadata location=+48.85+002.35/ in.mp4",
                  hdr10));
  run("tonemill render in.mp4 -o out.mp4");
  EXPECT_EQ(probe("frame=pts_time", "out.mp4"), probe("frame=pts_time", "in.mp4"));
  const auto sound = [](const char* name) {
    return run(fmt::format("ffmpeg -v error -i {} -vn -c copy -f md5 -", name));
  };
  EXPECT_EQ(sound("out.mp4"), sound("in.mp4"));
  EXPECT_THAT(probe("format_tags", "out.mp4"), testing::AllOf(HasSubstr("Maker"), Not(HasSubstr("48.85"))));
  run("tonemill render in.mp4 --keep-location -o out.mp4");
  EXPECT_THAT(probe("format_tags", "out.mp4"), HasSubstr("48.85"));
}

TEST_F(Clips, ATransportStreamStaysInStepWithItsSound) {
  const auto lead_seconds = [](const char* name) {
    const auto start = [&](const char* stream) {
      return std::stod(probe("stream=start_time", name, stream));
    };
    return start("v") - start("a");
  };
  for (const char* delays : {"{1} {0} -i testsrc2=s=64x48:d=1 {0} -i sine=d=1",
                             "{0} -i testsrc2=s=64x48:d=1 {1} {0} -i sine=d=1"}) {
    make(fmt::format(fmt::runtime(delays), "-f lavfi", "-itsoffset 0.4") +
         " -fps_mode passthrough -c:v libx264 -c:a aac in.ts");
    run("tonemill render in.ts -o out.mp4");
    EXPECT_GT(std::abs(lead_seconds("in.ts")), 0.3);
    EXPECT_NEAR(lead_seconds("out.mp4"), lead_seconds("in.ts"), 0.002);
  }
}

TEST_F(Clips, ATurnedOneComesOutUpright) {
  make("-f lavfi -i testsrc2=s=64x32:d=0.2 flat.mp4");
  run("exiftool -q -Rotation=90 -o turned.mp4 flat.mp4 && tonemill render turned.mp4 -o out.mp4");
  EXPECT_EQ(probe("stream=width,height:stream_side_data=rotation", "out.mp4"), "32\n64\n");
}

TEST_F(Clips, GoToFramesOrGiveOne) {
  make("-f lavfi -i testsrc2=s=64x32:r=10:d=1 in.mp4");
  run("tonemill render in.mp4 --frames 5-6 -o f.####.png && tonemill render in.mp4 --at 0.5 -o one.png");
  EXPECT_THAT(files_here(), testing::IsSupersetOf({"f.0005.png", "f.0006.png"}));
  EXPECT_FALSE(exists(Path("f.0007.png")));
  EXPECT_EQ(largest_difference(read_image("one.png"), read_image("f.0006.png")), 0);
  run("tonemill render in.mp4 --frames 6 --burn-in frame -o b.####.png");
  EXPECT_GT(largest_difference(read_image("b.0006.png"), read_image("f.0006.png")), 0.5);
}

TEST_F(Clips, TakeTheChosenCodecAndProres4444KeepsAlpha) {
  make("-f lavfi -i color=c=0x4080C0@0.5:s=64x32:d=0.2,format=rgba -c:v png in.mov");
  run("tonemill render in.mov --codec prores-4444 -o out.mov");
  EXPECT_NEAR(read_image("out.mov").get(5, 5, 3), 0.5, 0.005);
  EXPECT_THAT(pixel(read_image("out.mov"), 5, 5), is_near({64 / 255.0, 128 / 255.0, 192 / 255.0}, 0.005));
  for (const std::string codec : {"h264", "hevc", "av1", "vp9"}) {
    run("tonemill render in.mov --quality 60 -o out.mp4 --codec " + codec);
    EXPECT_EQ(probe("stream=codec_name", "out.mp4"), codec + "\n");
  }
}

TEST_F(Clips, OneThatIsCutShortGetsOneLineAndReplacesNothing) {
  for (const std::string name : {"a.mp4", "a.mkv"}) {
    make("-f lavfi -i testsrc2=s=128x96:d=2 -movflags +faststart " + name);
    const std::string bytes = read_file(name, 1);
    write_file("cut" + name, bytes.substr(0, bytes.size() * 2 / 3));
    write_file("out.mp4", "earlier");
    const Outcome outcome = shell("tonemill render cut" + name + " -o out.mp4");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("cut" + name + ": truncated or damaged"));
    EXPECT_EQ(read_file("out.mp4", 1), "earlier");
  }
}

TEST_F(Clips, AFolderOfThemIsConvertedOnce) {
  run("mkdir in && echo nonsense > in/bad.mp4");
  make("-f lavfi -i testsrc2=s=64x32:d=0.2 in/a.mkv");
  EXPECT_EQ(shell("tonemill render in -o out/").status, 1);
  EXPECT_THAT(shell("tonemill render in -o out/ --resume").err, HasSubstr("a.mp4 is up to date"));
}

TEST_F(Clips, ThePeakStartsAfreshAtACut) {
  // A bright shot, and then one whose white is reference white, which needs no rolling off.
  make(fmt::format(
      "-f lavfi -i \"color=s=64x32:r=10:d=1,format=yuv420p10le,geq='if(lt(N,5),860,573-3*X)':512:512\" -vf "
      "{} "
      "-c:v ffv1 in.mkv",
      hdr10));
  run("tonemill render in.mkv --frames 6 -o cut.####.png && tonemill render in.mkv --frames 6 --cuts none -o "
      "held.####.png");
  EXPECT_GT(read_image("cut.0006.png").get(0, 5, 1), 0.99);
  EXPECT_LT(read_image("held.0006.png").get(0, 5, 1), 0.9);
}

TEST(ScenePeaks, HoldThroughAFlickerAndFallLater) {
  ScenePeak peak;
  constexpr double frame_seconds = 1.0 / 30;
  for (int frame = 0; frame < 300; ++frame)
    ASSERT_EQ(peak.follow(frame % 20 == 0 ? 2000 : 400, frame_seconds), 2000);
  double nits = 2000;
  for (int frame = 0; frame < 600; ++frame) {
    const double next = peak.follow(400, frame_seconds);
    ASSERT_LT(std::abs(std::log2(next / nits)), 0.02);
    nits = next;
  }
  EXPECT_LT(nits, 480);
}

}  // namespace
}  // namespace tonemill::test
