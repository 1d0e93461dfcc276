#include "jobs/compare.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "colour/encoding.h"
#include "jobs/accuracy.h"
#include "jobs/canvas.h"
#include "jobs/plot.h"
#include "jobs/table_look.h"
#include "look/look_file.h"

namespace tonemill {
namespace {

constexpr Signal srgb_signal{.transfer = Transfer::srgb};

std::vector<ChosenLook> looks_of(const CompareJob& job, const Names& usual) {
  std::vector<ChosenLook> looks;
  LookOptions options = job.changes;
  if (job.looks.empty() && !options.stages.empty()) looks.push_back(choose_look(options));
  for (const std::string& name : job.looks.empty() && looks.empty() ? usual : job.looks) {
    options.look = name;
    looks.push_back(choose_look(options));
    if (Path(name).has_extension()) looks.back().name = Path(name).filename().string();
  }
  for (const ChosenLook& look : looks) protect_inputs(*job.output, look.files);
  return looks;
}

void contact_sheet(const CompareJob& job) {
  constexpr int gap = 12;
  const ImageFile file = open_input(job.images[0], job.input);
  const std::vector<ChosenLook> looks = looks_of(job, built_in_look_names());
  const int count = static_cast<int>(looks.size());
  const int columns = count <= 3 ? count : static_cast<int>(std::ceil(std::sqrt(count)));
  const double scale =
      std::min(1.0, std::max(2400.0 / columns, 400.0) / std::max(file.display.width, file.display.height));
  const auto scaled = [&](int size) { return std::max(static_cast<int>(std::lround(size * scale)), 1); };
  const Extent tile{scaled(file.display.width), scaled(file.display.height)};
  const Extent cell{std::max(tile.width, 220) + gap, tile.height + Canvas::text_height + 2 * gap};
  Canvas canvas(checked_extent(std::int64_t{columns} * cell.width + gap,
                               std::int64_t{(count - 1) / columns + 1} * cell.height + gap));

  const Source picture = source_of(file.picture()->read_all());
  FileAssets assets(job.images[0], job.input);
  // Each look runs at full size, so that what is measured in pixels looks as it will.
  const auto shrink = [&](Picture& result, Plan& plan) {
    const Value shown = saturate(convert(result.colour, result.signal, {}));
    result.colour = encode(plan.resample(shown, Resample::box(result.extent, tile)), srgb_signal);
    result.extent = tile;
  };
  for (int i = 0; i < count; ++i) {
    const int x = gap + i % columns * cell.width;
    const int y = gap + i / columns * cell.height;
    const PlannedLook planned =
        plan_look(looks[i].look, {file.display, file.signal, file.alpha}, {.finish = shrink}, assets);
    make_renderer(job.changes.backend, planned.plan)
        ->render(planned.sources_with(picture), canvas.image.crop(x, y, tile));
    canvas.text(x, y + tile.height + gap / 2, looks[i].name, Canvas::ink, cell.width - gap);
  }
  canvas.save(*job.output);
}

void plot_curves(const CompareJob& job) {
  constexpr int low_stops = -10;
  constexpr int high_stops = 8;
  constexpr int pixels_per_stop = 48;
  constexpr int width = (high_stops - low_stops) * pixels_per_stop;
  Plot plot({"Stops from mid grey, 0.18", {low_stops, high_stops}}, {"Encoded output for grey", {0, 1}});

  const Image greys = compute(Image::planar({width + 1, 1}, 3), [](const Value&) {
    return rgb(1, 1, 1) * mid_grey * exp2(low_stops + pixel_x() / pixels_per_stop);
  });
  for (const ChosenLook& chosen : looks_of(job, {"gt7"})) {
    const Image codes = TableLook(chosen.look, {.skip_spatial = true}).run(greys);
    std::vector<Canvas::Point> points;
    for (int x = 0; x <= width; ++x)
      points.push_back({low_stops + 1.0 * x / pixels_per_stop, codes.get(x, 0, 1)});
    plot.add(chosen.name, points);
  }
  plot.save(*job.output);
}

/// Black, then blue at a ΔE ITP of 1, red at 4, yellow at 16 and white at 64.
Value heat(const Value& delta_e) {
  const Value t = log2(max(delta_e, 0.25)) / 2 + 1;
  return saturate(rgb(t - 1, t - 2, max(min(t, 2 - t), t - 3)));
}

std::string difference_of_images(const CompareJob& job) {
  if (!job.looks.empty() || job.changes.names_a_look())
    wrong_call("two images are compared as they are, with no look");
  const ImageFile first = open_input(job.images[0], job.input);
  const ImageFile second = open_input(job.images[1], job.input);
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
    write_image(
        *job.output,
        compute(both, [&](const std::vector<Value>& c) { return heat(delta_e_itp(c[0], c[1], shared)); }),
        srgb_signal, 8);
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

std::string compare(const CompareJob& job) {
  if (job.images.size() > 2) wrong_call("compare takes at most two images");
  if (job.output && lower_case(Path(*job.output).extension().string()) != ".png")
    wrong_call("compare writes a .png");
  if (job.output) protect_inputs(*job.output, job.images);
  if (job.images.size() == 2) return difference_of_images(job);
  if (!job.output) wrong_call("a contact sheet or a plot needs -o FILE.png");
  job.images.empty() ? plot_curves(job) : contact_sheet(job);
  return "";
}

}  // namespace tonemill
