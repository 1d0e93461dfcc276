#include "jobs/compare.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "analysis/accuracy.h"
#include "colour/encoding.h"
#include "drawing/canvas.h"
#include "drawing/plot.h"
#include "engine/output_files.h"
#include "engine/remarks.h"
#include "engine/showing.h"
#include "engine/table_look.h"
#include "look/look_file.h"

namespace tonemill {
namespace {

std::vector<ChosenLook> looks_of(const CompareJob& job, const Names& usual, const InputFiles& files,
                                 const ImageFile* image = nullptr) {
  if (job.looks.empty() && !job.changes.stage.empty()) return {choose_look(job.changes, files, image)};
  std::vector<ChosenLook> looks;
  LookOptions options = job.changes;
  for (const std::string& name : job.looks.empty() ? usual : job.looks) {
    options.look = name;
    looks.push_back(choose_look(options, files, image));
    if (Path(name).has_extension()) looks.back().name = Path(name).filename().string();
  }
  return looks;
}

void save(const Image& drawing, const CompareJob& job, const InputFiles& files) {
  OutputFiles(files, false).write_picture(*job.output, Naming::typed_picture, drawing, Canvas::signal, 8);
}

/// Gives a look that would show next to black or white the exposure that it needs, and says so in its name.
void expose_and_label(ChosenLook& chosen, const Scene& scene, const InputFiles& files) {
  const bool is_light = scene.file.signal.is_linear();
  const double scene_stops = is_light ? stops_off(*scene.findings, 0).value_or(0) : 0;
  const int stops =
      std::clamp(stops_to_show(chosen.look, files) - static_cast<int>(std::lround(scene_stops)), -32, 32);
  if (stops == 0) return;
  expose_for_showing(chosen.look, stops);
  chosen.name += fmt::format(", {:+} stops", stops);
}

void contact_sheet(const CompareJob& job, const InputFiles& files) {
  constexpr int gap = 12;
  const Scene scene = open_scene(job.images, job.input, files).surveyed();
  const ImageFile& file = scene.file;
  std::vector<ChosenLook> looks = looks_of(job, built_in_look_names(), files, &file);
  const int count = static_cast<int>(looks.size());
  const int columns = count <= 3 ? count : static_cast<int>(std::ceil(std::sqrt(count)));
  const double scale =
      std::min(1.0, std::max(2400.0 / columns, 400.0) / std::max(file.display.width, file.display.height));
  const auto scaled = [&](int size) { return std::max(static_cast<int>(std::lround(size * scale)), 1); };
  const Extent tile{scaled(file.display.width), scaled(file.display.height)};
  const Extent cell{std::max(tile.width, 220) + gap, tile.height + Canvas::text_height + 2 * gap};
  Canvas canvas(checked_extent(std::int64_t{columns} * cell.width + gap,
                               std::int64_t{(count - 1) / columns + 1} * cell.height + gap));

  // Each look runs at full size, so that what is measured in pixels looks as it will.
  const Target target{.form = Target::Form::screen,
                      .depth_bits = 8,
                      .dither = false,
                      .shown_size = SizeRequest{tile.width, tile.height}};
  for (int i = 0; i < count; ++i) {
    const int x = gap + i % columns * cell.width;
    const int y = gap + i / columns * cell.height;
    if (!job.changes.exposure && job.changes.set.empty()) expose_and_label(looks[i], scene, files);
    Pipeline(looks[i].look, scene.description(), {target}, files)
        .render(scene, sink_into(canvas.image.crop(x, y, tile)));
    canvas.text(x, y + tile.height + gap / 2, looks[i].name, Canvas::ink, cell.width - gap);
  }
  save(canvas.image, job, files);
}

void plot_curves(const CompareJob& job, const InputFiles& files) {
  constexpr int low_stops = -10;
  constexpr int high_stops = 8;
  constexpr int pixels_per_stop = 48;
  constexpr int width = (high_stops - low_stops) * pixels_per_stop;
  Plot plot({"Stops from mid grey, 0.18", {low_stops, high_stops}}, {"Encoded output for grey", {0, 1}});

  const Image greys = compute(Image::planar({width + 1, 1}, 3), [](const Value&) {
    return rgb(1, 1, 1) * mid_grey * exp2(low_stops + pixel_x() / pixels_per_stop);
  });
  for (const ChosenLook& chosen : looks_of(job, {default_look}, files)) {
    const Image codes = TableLook(chosen.look, {.skip_spatial = true}, files).run(greys);
    std::vector<Canvas::Point> points;
    for (int x = 0; x <= width; ++x)
      points.push_back({low_stops + 1.0 * x / pixels_per_stop, codes.get(x, 0, 1)});
    plot.add(chosen.name, points);
  }
  save(plot.image(), job, files);
}

/// Black, then blue at a ΔE ITP of 1, red at 4, yellow at 16 and white at 64.
Value heat(const Value& delta_e) {
  const Value t = log2(max(delta_e, 0.25)) / 2 + 1;
  return saturate(rgb(t - 1, t - 2, max(min(t, 2 - t), t - 3)));
}

std::string difference_of_images(const CompareJob& job, const InputFiles& files) {
  if (!job.looks.empty() || names_a_look(job.changes))
    wrong_call("two images are compared as they are, with no look");
  const ImageFile first = open_input(job.images[0], job.input, files);
  const ImageFile second = open_input(job.images[1], job.input, files);
  if (first.display != second.display) {
    fail("the sizes differ: {} x {} and {} x {}", first.display.width, first.display.height,
         second.display.width, second.display.height);
  }
  Signal shared = first.signal;
  if (shared.is_linear()) shared.transfer = Transfer::srgb;  // Unclipped, so that HDR differences count.
  const auto codes_of = [&](const ImageFile& file) {
    const Image stored = file.picture()->read_all();
    Image alpha = stored;
    alpha.channels.fill(stored.channels[file.alpha == Alpha::straight ? alpha_channel : 0]);
    return compute({stored, alpha}, [&](const std::vector<Value>& c) {
      if (file.alpha != Alpha::straight) return convert(c[0], file.signal, shared);
      return convert(encode(decode(c[0], file.signal) * c[1], file.signal), file.signal, shared);
    });
  };
  const std::vector<Image> both{codes_of(first), codes_of(second)};
  const Difference difference = difference_between(both[0], both[1], shared, 255);
  const Image squares =
      compute(both, [](const std::vector<Value>& c) { return dot(c[0] - c[1], c[0] - c[1]) / 3; });
  const double psnr_db = -10 * std::log10(Spread::of(samples_of(squares)).mean);
  if (job.output) {
    save(compute(both, [&](const std::vector<Value>& c) { return heat(delta_e_itp(c[0], c[1], shared)); }),
         job, files);
  }
  if (!job.json) {
    return fmt::format("8-bit codes of {}: {}\nΔE ITP: {}\nPSNR: {:.2f} dB\n", shared.encoding_name(),
                       difference.codes.describe(), difference.delta_e.describe(), psnr_db);
  }
  const auto figures = [](const Spread& spread) {
    return nlohmann::json{{"mean", spread.mean}, {"p99", spread.percentile_99}, {"max", spread.worst}};
  };
  return nlohmann::json{{"codes", figures(difference.codes)},
                        {"delta_e_itp", figures(difference.delta_e)},
                        {"psnr_db", psnr_db}}
             .dump(2) +
         "\n";
}

}  // namespace

std::string compare(const CompareJob& job, const Session& session) {
  if (job.images.size() > 2) wrong_call("compare takes at most two images");
  if (job.output && lower_case(Path(*job.output).extension().string()) != ".png")
    wrong_call("compare writes a .png");
  const InputFiles files(session);
  if (job.images.size() == 2) return difference_of_images(job, files);
  if (!job.output)
    wrong_call({"name it with", {"output"}}, "a contact sheet or a plot needs a .png to go to");
  if (job.images.empty()) {
    plot_curves(job, files);
  } else {
    contact_sheet(job, files);
  }
  return "";
}

}  // namespace tonemill
