// The benchmark behind docs/performance.md. Run it with ./dev bench.
// Usage: tonemill-bench FRAME.exr SCRATCH_FOLDER [SECTION]

#define TONEMILL_SEES_ENGINE

#include <tonemill/tonemill.h>
#include <tonemill/xbox.h>

#include <iostream>
#include <thread>

#include "backends/vulkan/gpu.h"
#include "core/parallel.h"
#include "core/samples.h"
#include "core/simd.h"
#include "engine/pipeline.h"
#include "products/look_choice.h"
#include "sections.h"
#include "timing.h"

namespace tonemill::bench {
namespace {

/// Corona's default stack with every operator doing something, after the given stages.
Names corona_stages(Names stages) {
  stages.insert(stages.end(), {"simple_exposure stops=-0.5", "white_balance temperature=5500",
                               "green_magenta_tint tint=0.05", "contrast contrast=2",
                               "saturation saturation=0.05", "tone_curve darks=0.2", "aces_ot"});
  for (std::string& stage : stages) stage.insert(0, "corona.");
  return stages;
}

Names corona_with(const Names& lens) {
  Names options{"--set", "output.encoding=gamma"};
  for (const std::string& stage : corona_stages(lens)) options.insert(options.end(), {"--stage", stage});
  return options;
}

Names every_control() {
  Names options{"--look", "balanced"};
  for (const char* stage : {"glare", "vignette", "chromatic_aberration", "vibrance", "hue_ranges blue_hue=10",
                            "curves master=0.5,0.55", "lift_gamma_gain gain=0.98", "sharpen", "grain"})
    options.insert(options.end(), {"--stage", stage});
  return options;
}

void file_to_file(const Setup& setup) {
  const std::string ours = setup.scratch / "tonemill.png";
  const std::string theirs = setup.scratch / "ffmpeg.png";
  const auto tonemill = [&](const Names& options, const std::string& output) -> Contender {
    Names command{setup.programs / "tonemill", "render", setup.frame, "-o", output};
    command.insert(command.end(), options.begin(), options.end());
    return [command] { return time_program(command); };
  };

  const Names ffmpeg{"ffmpeg",      "-nostdin",           "-y", "-i",    setup.frame, "-vf",
                     ffmpeg_filter, "-compression_level", "1",  "-pred", "up",        theirs};
  std::vector<std::pair<std::string, Names>> variants{
      {"balanced", {"--look", "balanced"}},
      {"aces2", {"--look", "aces2"}},
      {"agx-blender", {"--look", "agx-blender"}},
      {"every artist's control", every_control()},
      {"corona, seven operators", corona_with({})},
      {"elden-ring, 10 bits", {"--look", "elden-ring"}},
      {"elden-ring, 8 bits", {"--look", "elden-ring", "--depth", "8"}}};

  for (const int size : {1, 15, 100}) {
    const std::string lens = fmt::format("bloom_glare size={}", size);
    variants.emplace_back("corona, " + lens, corona_with({lens}));
    variants.emplace_back("the same, blur, sharpen", corona_with({lens, "blur", "sharpen"}));
  }
  for (unsigned threads = 1; threads < std::thread::hardware_concurrency(); threads *= 2)
    variants.push_back(
        {fmt::format("gt7 with --threads {}", threads), {"--threads", std::to_string(threads)}});
  std::vector<Contender> contenders{[&] { return time_program(ffmpeg); }, tonemill({}, ours)};
  for (const auto& [name, options] : variants)
    contenders.push_back(tonemill(options, setup.scratch / (name + ".png")));
  const std::vector<Run> runs = race(contenders);

  const auto row = [](std::string_view name, const Run& run, const std::string& rest) {
    fmt::print("  {:<44}{:7.0f} ms {:5.0f} MiB  {}\n", name, run.milliseconds, run.peak_mib, rest);
  };
  const auto megabytes = [](const Path& file) { return static_cast<double>(file_size(file)) / 1e6; };
  fmt::print("File to file, EXR to PNG, {} threads\n", std::thread::hardware_concurrency());
  row("ffmpeg, Hable", runs[0], fmt::format("{:.1f} MB", megabytes(theirs)));
  row("tonemill, gt7", runs[1],
      fmt::format("{:.1f} MB, {:.1f} times as fast", megabytes(ours),
                  runs[0].milliseconds / runs[1].milliseconds));
  for (std::size_t i = 0; i < variants.size(); ++i) {
    row("tonemill, " + variants[i].first, runs[i + 2],
        fmt::format("{:.2f} times gt7's time", runs[i + 2].milliseconds / runs[1].milliseconds));
  }
}

void xbox_bake() {
  constexpr int bakes = 100;
  fmt::print("Baking the Xbox table with a changed parameter, one thread\n");
  std::vector<std::uint32_t> texels(XboxToneMapper::texel_count);
  for (const char* look : {"xbox", "gt7"}) {
    XboxToneMapper mapper(look);
    const auto bake_many = [&] {
      for (int i = 0; i < bakes; ++i) {
        mapper.set("exposure.stops", 1.0 * i / bakes);
        mapper.bake(std::span<std::uint32_t, XboxToneMapper::texel_count>(texels));
      }
    };
    fmt::print("  {:<44}{:7.2f} ms\n", look,
               race({[&] { return time_call(bake_many); }})[0].milliseconds / bakes);
  }
}

void on_gpu(const Setup& setup) {
  const Image stored = open_image(setup.frame).picture()->read_all();
  const Image codes = Image::interleaved(stored.extent, 3, Sample::u8);
  const auto plan_of = [&](const Look& look) {
    return Pipeline(look, {stored.extent}, {{Target::Form::codes}}).planned().plan;
  };
  Plan copy;
  copy.precision = Precision::eight_bits;
  copy.add_result({read_colour(copy.add_source(stored.extent, 3))}, stored.extent);
  const std::vector<std::pair<std::string, Plan>> plans{
      {"RGBA16F to RGBA8 alone", copy},
      {"gt7 with encoding and dither", plan_of(choose_look({}).look)},
      {"balanced", plan_of(choose_look({.look = "balanced"}).look)},
      {"aces2", plan_of(choose_look({.look = "aces2"}).look)},
      {"elden-ring", plan_of(choose_look({.look = "elden-ring"}).look)},
      {"corona with bloom and glare", plan_of(choose_look({.stage = corona_stages({"bloom_glare"})}).look)},
      {"the same with blur and sharpening",
       plan_of(choose_look({.stage = corona_stages({"bloom_glare", "blur", "sharpen"})}).look)}};
  fmt::print("On {}, by its timestamps. It started in {:.0f} ms\n", gpu_name(), gpu_times().start_up_ms);
  double copy_ms = 0;
  for (const auto& [name, plan] : plans) {
    const double compiled_before = gpu_times().compile_ms;
    const auto renderer = make_renderer(Backend::gpu, plan);
    const auto timed = [&](double GpuTimes::*total) -> Contender {
      return [&, total] {
        const double before = gpu_times().*total;
        renderer->render({source_of(stored)}, codes);
        return Run{gpu_times().*total - before};
      };
    };
    const std::vector<Run> runs =
        race({timed(&GpuTimes::compute_ms), timed(&GpuTimes::upload_ms), timed(&GpuTimes::download_ms)});
    if (copy_ms == 0) copy_ms = runs[0].milliseconds;
    fmt::print(
        "  {:<36}{:7.3f} ms {:5.1f} times the copy; upload {:.1f} ms, download {:.1f} ms, compiling {:.0f} "
        "ms\n",
        name, runs[0].milliseconds, runs[0].milliseconds / copy_ms, runs[1].milliseconds,
        runs[2].milliseconds, gpu_times().compile_ms - compiled_before);
  }
}

/// `peer_job` is what OpenColorIO does in the look's place.
void in_memory(const Setup& setup, const std::string& look, const std::string& peer_job) {
  const Image stored = open_image(setup.frame).picture()->read_all();
  const Extent extent = stored.extent;
  const Image floats = Image::interleaved(extent, 3, Sample::f32);
  const Image codes = Image::interleaved(extent, 3, Sample::u8);
  copy_pixels(stored, floats);
  const std::string raw = setup.scratch / "frame.f32";
  write_file(raw, {floats.channels[0].at<char>(0, 0), floats.channels[0].at<char>(0, extent.height)});

  std::string version;
  const auto peer = [&](const char* channels, const char* depth) -> Contender {
    return [&, channels, depth] {
      const std::string report = setup.scratch / "peer.txt";
      time_program({setup.programs / "ocio-peer", raw, std::to_string(extent.width),
                    std::to_string(extent.height), channels, depth, peer_job},
                   report);
      const std::string text = read_file(report, 1);
      version = words(text)[0];
      return Run{std::stod(std::string(words(text)[1]))};
    };
  };
  const api::PreparedLook prepared(api::Look::load(look), api::Options{.threads = 1});
  const auto pixels_of = [&](const Image& image, api::Sample sample) {
    return api::Pixels::interleaved(image.channels[0].data, extent.width, extent.height, 3, sample);
  };
  const auto render = [&] {
    prepared.render(pixels_of(floats, api::Sample::f32), pixels_of(codes, api::Sample::u8));
  };
  std::vector<Contender> contenders{peer("3", "u8"), peer("4", "f32")};
  for (const std::string& target : simd_targets()) {
    if (!target.starts_with("avx") && target != simd_targets()[0]) continue;
    contenders.emplace_back([&, target] {
      use_simd_target(target);
      render();  // Warm, as the peer is.
      return time_call(render);
    });
  }
  const std::vector<Run> runs = race(contenders);
  use_simd_target(simd_targets()[0]);

  fmt::print("In memory, one thread, float RGB to 8-bit RGB\n");
  fmt::print("  {:<44}{:7.1f} ms\n", "OpenColorIO " + version + ", " + peer_job, runs[0].milliseconds);
  fmt::print("  {:<44}{:7.1f} ms\n", "  its best layout: float RGBA in and out", runs[1].milliseconds);
  for (std::size_t i = 2; i < runs.size(); ++i) {
    fmt::print("  {:<44}{:7.1f} ms  {:.2f} and {:.2f} times as fast\n",
               "tonemill, " + look + " with dither, " + simd_targets()[i - 2], runs[i].milliseconds,
               runs[0].milliseconds / runs[i].milliseconds, runs[1].milliseconds / runs[i].milliseconds);
  }
}

}  // namespace
}  // namespace tonemill::bench

int main(int argc, char** argv) {
  using namespace tonemill;
  try {
    if (argc < 3) fail("usage: tonemill-bench FRAME.exr SCRATCH_FOLDER [SECTION]");
    const bench::Setup setup{Path(argv[0]).parent_path(), argv[1], argv[2]};
    const auto wanted = [&](std::string_view section) { return argc < 4 || section == argv[3]; };
    // Files first: a child's peak memory counts this process's at the moment it starts.
    if (wanted("files")) bench::file_to_file(setup);
    if (wanted("sequence")) bench::sequences(setup);
    if (wanted("clip")) bench::clips(setup);
    if (wanted("memory")) bench::in_memory(setup, "gt7", "lut");
    if (wanted("aces2")) bench::in_memory(setup, "aces2", "aces2");
    if (wanted("xbox")) bench::xbox_bake();
    const std::vector<GpuDescription> gpus = list_gpus();
    if (wanted("gpu") && !gpus.empty() && gpus[0].kind != "software") bench::on_gpu(setup);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "tonemill-bench: " << error.what() << '\n';
    return 1;
  }
}
