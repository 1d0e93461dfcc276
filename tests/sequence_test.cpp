#include <OpenEXR/ImfStandardAttributes.h>

#include <algorithm>
#include <cmath>

#include "core/process.h"
#include "sequence_files.h"
#include "support.h"

namespace tonemill::test {
namespace {

class Sequences : public WithFrames {
 protected:
  static std::vector<double> step_at(std::size_t frames_before, std::size_t frames, double stops) {
    std::vector<double> all(frames_before);
    all.resize(frames, stops);
    return all;
  }

  /// Each frame's exposure, from the first one's alone.
  static std::vector<double> traced(const std::string& options) {
    run("tonemill render in -o out --meter-only --trace t.csv " + options);
    const std::vector<Record> rows = read_records("t.csv");
    std::vector<double> stops;
    stops.reserve(rows.size());
    for (const Record& row : rows)
      stops.push_back(std::stod(row.at("exposure_stops")) - std::stod(rows[0].at("still_stops")));
    return stops;
  }
};

TEST_F(Sequences, ALooksOwnMeterAdaptsAsItSays) {
  write_frames(step_at(3, 14, 2));
  const std::vector<double> stops = traced("--stage 'auto_exposure speed=2' --fps 10");
  EXPECT_NEAR(stops[2], 0, 1e-5);
  EXPECT_NEAR(stops[7], -2 * 0.9, 1e-4);  // Tenfold in half a second.
  EXPECT_NEAR(stops[12], -2 * 0.99, 1e-4);
}

TEST_F(Sequences, EldenRingLagsByFourFrames) {
  write_frames(step_at(2, 9, 3));
  const std::vector<double> stops = traced("--look elden-ring --fps 60");
  EXPECT_NEAR(stops[5], 0, 1e-5);
  EXPECT_LT(stops[6], -1e-3);
}

TEST_F(Sequences, AutoExposureLooksAheadAndThePicturesFollowTheTrace) {
  write_frames(step_at(10, 20, 2));
  const std::vector<double> stops = traced("--exposure auto --fps 5 --trace plot.png");
  EXPECT_NEAR(stops[9] + stops[10], -2, 1e-4);  // Even about the step.
  EXPECT_LT(stops[8], -0.3);
  EXPECT_TRUE(std::ranges::is_sorted(stops, std::greater()));
  EXPECT_GT(read_image("plot.png").extent.width, 500);
  run("tonemill render in --look as-is --exposure auto --fps 5 -o out --format exr");
  EXPECT_NEAR(
      std::log2(mean_of(read_image("out/shot.0009.exr"), 0) / mean_of(read_image("out/shot.0001.exr"), 0)),
      stops[8] - stops[0], 1e-4);
}

TEST_F(Sequences, ExposureCanBeLockedOrLeftToEachFrame) {
  write_frames({0, 0, 3});
  EXPECT_THAT(traced("--exposure auto --lock-exposure"), testing::Each(testing::DoubleNear(-1, 1e-4)));
  EXPECT_THAT(traced("--exposure auto --lock-frame 3"), testing::Each(testing::DoubleNear(-3, 1e-4)));
  EXPECT_THAT(traced("--look elden-ring --lock-frame 1"), testing::Each(testing::DoubleNear(0, 1e-4)));
  EXPECT_NEAR(traced("--exposure auto --stills")[2], -3, 1e-4);
}

TEST_F(Sequences, ACutStartsAfreshAndBlackHoldsTheExposure) {
  write_frames({0, 0, 0, 0, 0, 0});
  write_image(frame_name(2), flat_image({32, 16}, {0, 0, 0}), {}, 32);
  for (const int frame : {5, 6})
    write_image(frame_name(frame),
                image_of({32, 16},
                         [](int x, int) {
                           return Triple{std::exp2(x / 4.0), 1, 1};
                         }),
                {}, 32);
  const std::vector<double> stops = traced("--exposure auto");
  EXPECT_THAT(std::vector(stops.begin(), stops.begin() + 4), testing::Each(testing::DoubleNear(0, 1e-5)));
  EXPECT_EQ(read_records("t.csv")[4].at("cut"), "1");
  EXPECT_LT(traced("--exposure auto --cuts none")[3], -1);
  EXPECT_NEAR(traced("--exposure auto --cuts 5")[3], 0, 1e-5);
}

TEST_F(Sequences, ShardsAndRangesGiveTheBytesOfOneRun) {
  write_frames({0, 1, 3, 2, -1, 0, 4});
  for (const std::string look :
       {"--look elden-ring --exposure auto", "--look praxis --exposure auto --size 50%"}) {
    const std::string command = "tonemill render in --fps 12 " + look;
    run("rm -rf all shards farm; " + command + " -o all");
    run(fmt::format("for k in 3 1 2; do {} -o shards --shard $k/3 --threads 1 || exit; done", command));
    run(
        fmt::format("for k in 1 2; do {0} -o farm --readings r --meter-only --shard $k/2; done; {0} -o farm "
                    "--readings r --frames 1-3 && {0} -o farm --readings r --frames 4-7",
                    command));
    run("diff -r -x '.*' all shards && diff -r -x '.*' all farm");
  }
}

TEST_F(Sequences, TheGpuRendersFramesAtOnceWithinACodeOfTheCpu) {
  write_frames({0, 1, 3, 2, -1, 0});
  run("for b in cpu gpu; do tonemill render in --look praxis --exposure auto --backend $b -o $b || exit; "
      "done");
  for (const char* name : {"/shot.0001.png", "/shot.0004.png", "/shot.0006.png"})
    EXPECT_LE(255 * largest_difference(read_image(std::string("cpu") + name),
                                       read_image(std::string("gpu") + name)),
              1 + 1e-9);
}

TEST_F(Sequences, HdrFramesShareOnePeak) {
  make_folder("in");
  for (const int frame : {1, 2}) {
    const Image image = flat_image({4, 4}, {0.55, 0.55, 0.55});
    image.set(0, 0, 0, frame == 1 ? 0.6 : 0.9);
    write_image(fmt::format("in/f.{:04}.png", frame), image, {.primaries = rec2020, .transfer = Transfer::pq},
                16);
  }
  run("tonemill render in -o out");
  EXPECT_EQ(pixel(read_image("out/f.0001.png"), 2, 2), pixel(read_image("out/f.0002.png"), 2, 2));

  run("tonemill render in -o shards --readings r --meter-only --shard 2/2");
  // With its size and time unchanged, only the reading that was kept still knows this frame's peak.
  run("cp -p in/f.0002.png kept.png && head -c $(wc -c <kept.png) /dev/zero >in/f.0002.png && touch -r "
      "kept.png in/f.0002.png");
  run("tonemill render in -o shards --readings r --shard 1/2 && cmp shards/f.0001.png out/f.0001.png");
}

class Videos : public WithFrames {
 protected:
  static Triple bars(int x, int) {
    return std::array<Triple, 4>{
        {{0.6, 0.02, 0.02}, {0.05, 0.5, 0.1}, {0.02, 0.05, 0.9}, {0.18, 0.18, 0.18}}}[x / 32 % 4];
  }

  static std::string probed(const std::string& file, const std::string& entries) {
    return shell(fmt::format("ffprobe -v error -count_frames -of csv=p=0 -show_entries stream={} 'file:{}'",
                             entries, file))
        .out;
  }
};

TEST_F(Videos, AreConvertedAndTaggedRightly) {
  make_folder("in");
  for (const int frame : {1, 2}) write_image(frame_name(frame), image_of({127, 65}, bars), {}, 32);
  const std::vector<std::array<std::string, 3>> cases{
      {"a.mp4", "", "h264,128,66,yuv420p,tv,bt709,iec61966-2-1,bt709,left"},
      {"b.mp4", "--set output.encoding=bt1886", "h264,128,66,yuv420p,tv,bt709,bt709,bt709,left"},
      {"c.mp4", "--peak-nits 1000", "hevc,128,66,yuv420p10le,tv,bt2020nc,smpte2084,bt2020,left"},
      {"d.mov", "", "prores,128,66,yuv422p10le,tv,bt709,iec61966-2-1,bt709"},
      {"e.mov", "--peak-nits 1000", "prores,128,66,yuv422p10le,tv,bt2020nc,smpte2084,bt2020"}};
  for (const auto& [name, options, tags] : cases) {
    run(fmt::format(
        "tonemill render in {1} -o {0} && tonemill render in/shot.0001.exr {1} --depth 16 -o still.png", name,
        options));
    EXPECT_THAT(probed(name,
                       "codec_name,width,height,pix_fmt,color_range,color_space,color_transfer,color_"
                       "primaries,chroma_location"),
                testing::StartsWith(tags));
    run(fmt::format(
        "ffmpeg -v error -y -i {} -frames:v 1 -vf zscale=m=gbr:r=pc,format=gbrp16le -update 1 frame.png",
        name));
    for (const int x : {16, 48, 80, 112})
      EXPECT_THAT(pixel(read_image("frame.png"), x, 32),
                  is_near(pixel(read_image("still.png"), x, 32), 2.5 / 255))
          << name << " at " << x;
  }
  EXPECT_THAT(shell("ffprobe -v error -show_frames c.mp4").out, HasSubstr("max_luminance=10000000/10000"));
}

TEST_F(Videos, KeepTimeOverMissingAndBadFramesUnderAnyName) {
  write_frames({0, 0, 0, 0, 0, 0});
  write_file(frame_name(1), "bad");
  remove(frame_name(3));
  write_frames({0}, 5, {16, 16});
  const std::string err = run("tonemill render in --fps 23.976 -o './-a b&$(x);%d.mp4'", 1).err;
  EXPECT_THAT(err, testing::AllOf(HasSubstr("missing frames: 3"), HasSubstr("shot.0001.exr"),
                                  HasSubstr("shot.0005.exr: it gives 16 x 16")));
  EXPECT_EQ(probed("-a b&$(x);%d.mp4", "r_frame_rate,nb_read_frames"), "24000/1001,6\n");
}

TEST_F(Videos, WithoutFfmpegLeaveNothing) {
  write_frames({0, 0});
  EXPECT_THAT(run(R"(PATH=/nowhere "$PROGRAM" render in -o a.mp4)", 1).err,
              HasSubstr("a video needs the program ffmpeg"));
  EXPECT_EQ(files_here(), Names{"in"});
}

TEST_F(Videos, TakeTheFilesRateAndTimeCode) {
  make_folder("in");
  for (const int frame : {1, 2}) {
    Imf::Header header(32, 16);
    Imf::addFramesPerSecond(header, {25, 1});
    Imf::addTimeCode(header, Imf::TimeCode(1, 0, 0, frame));
    write_test_exr(frame_name(frame), header, {"R", "G", "B"}, [](int, int, int) { return 0.2; });
  }
  run("tonemill render in -o a.mov && tonemill render in --fps 30 --timecode 02:00:00:00 -o b.mov");
  EXPECT_THAT(probed("a.mov", "r_frame_rate:stream_tags=timecode"), HasSubstr("25/1,01:00:00:01"));
  EXPECT_THAT(probed("b.mov", "r_frame_rate:stream_tags=timecode"), HasSubstr("30/1,02:00:00:00"));
}

TEST_F(Videos, FromAFarmAreThoseOfALocalRun) {
  make_folder("in");
  for (const int frame : {1, 2}) write_flat_exr(frame_name(frame), {0.25, 0.25, 0.25, 0.5}, 64, 64);
  stand_in_for_slurm();
  for (const std::string options : {"--look as-is --no-dither", "--peak-nits 4000"}) {
    run(
        fmt::format("tonemill render in {0} -o local.mp4 && PATH=$PWD/bin:$PATH tonemill submit in {0} -o "
                    "frames --encode farm.mp4 && "
                    "PATH=$PWD/bin:$PATH tonemill submit in {0} -o direct.mp4 && cmp local.mp4 farm.mp4 && "
                    "cmp local.mp4 direct.mp4",
                    options));
    run("test -e first.png || ffmpeg -v error -i farm.mp4 -frames:v 1 -update 1 first.png");
  }
  EXPECT_NEAR(codes_at("first.png", 8, 8)[1], 137, 1);  // sRGB of 0.25.
  EXPECT_THAT(shell("ffprobe -v error -show_frames farm.mp4").out, HasSubstr("max_luminance=40000000/10000"));
}

TEST_F(Videos, ThatFfmpegCutShortLeaveTheOldFile) {
  write_frames({0, 1, 2, 3, 2, 1}, 1, {256, 256});
  for (const char* name : {"a.mp4", "a.mov"}) {
    run(fmt::format("tonemill render in -o {0} && cp {0} kept", name));
    run(fmt::format("trap '' XFSZ; prlimit --fsize={} \"$PROGRAM\" render in -o {}",
                    file_size(Path(name)) / 2, name),
        1);
    run(fmt::format("cmp {} kept", name));
  }
}

TEST_F(Sequences, SubmitKeepsToOneClusterAndSaysWhatARefusalLeaves) {
  write_frames({0, 1});
  write_file("sbatch", R"(#!/bin/sh
echo "$*" >>calls
case $* in *tonemill-render*) echo 'sbatch: error: over the limit' >&2; exit 1 ;; esac
echo '7;west'
)");
  const Outcome outcome =
      run("chmod +x sbatch && PATH=$PWD:$PATH tonemill submit in --exposure auto -o out "
          "--sbatch=--clusters=east,west",
          1);
  EXPECT_EQ(outcome.out, "meter 7\nscan 7\n");
  EXPECT_THAT(
      outcome.err,
      HasSubstr(
          "the render step (those before it stay queued): sbatch failed: sbatch: error: over the limit"));
  EXPECT_EQ(run("grep -c -e 'afterany:7 .*--clusters=east,west --clusters=west ' calls").out, "2\n");
}

TEST_F(Sequences, SubmitHandsSlurmTheNamesAsArguments) {
  write_frames({0, 1, 2});
  stand_in_for_slurm();
  const std::string folder = "a b'\"$(touch x)`touch x`\n#SBATCH;%j";
  rename(Path("in"), Path(folder));
  const std::string options =
      shell_words({folder}) + " --exposure auto --stage 'contrast' --stage gt7 --no-dither --fps 2";
  const Outcome outcome =
      run("PATH=$PWD/bin:$PATH tonemill submit -o farm --shards 2 --encode v.mp4 " + options);
  EXPECT_EQ(outcome.out, "meter 7\nscan 7\nrender 7\nencode 7\n");
  run("tonemill render -o local " + options +
      " && diff -r -x '.*' farm local && test -s v.mp4 && test ! -e x");
}

}  // namespace
}  // namespace tonemill::test
