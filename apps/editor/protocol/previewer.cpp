#include "protocol/previewer.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/parallel.h"

namespace tonemill {
namespace {

Image packed_columns(const Image& rows, int left, int width) {
  if (width == rows.extent.width) return rows;
  Image packed = Image::interleaved({width, rows.extent.height}, 4, Sample::u8);
  for (int y = 0; y < rows.extent.height; ++y)
    std::memcpy(packed.channels[0].at(0, y), rows.channels[0].at(left, y), std::size_t{4} * width);
  return packed;
}

/// The pixels that a range of shares touches: the first, and how many.
std::pair<int, int> pixels_between(double from, double to, int size) {
  const double first = std::clamp(std::floor(from * size), 0.0, size - 1.0);
  return {static_cast<int>(first),
          static_cast<int>(std::clamp<double>(std::ceil(to * size), first + 1, size) - first)};
}

Target target_of(const ViewRequest& request) {
  Target target{.form = request.in_stops ? Target::Form::false_colour : Target::Form::screen,
                .depth_bits = 8,
                .dither = !request.in_stops,
                .alpha_room = AlphaRoom::always};
  if (request.scale >= 1) return target;
  const SizeRequest size{.scale = std::max(request.scale, 1e-4)};
  (request.is_draft ? target.size : target.shown_size) = size;
  return target;
}

void render_region(const OutputImage& image, const std::array<double, 4>& region, View& view) {
  const auto [left, width] = pixels_between(region[0], region[2], image.extent.width);
  const auto [top, height] = pixels_between(region[1], region[3], image.extent.height);
  view.left = left;
  view.top = top;
  view.scaled = image.extent;
  const Image rows = Image::interleaved({image.extent.width, height}, 4, Sample::u8);
  for_each_band(height, image.band_rows,
                [&](int y, int count) { image.render(view.top + y, rows.rows(y, count)); });
  view.rgba = packed_columns(rows, left, width);
}

Triple pixel_of(const OutputImage& image, double across, double down) {
  const Image row = Image::planar({image.extent.width, 1}, 3);
  image.render(pixels_between(down, down, image.extent.height).first, row);
  const int x = pixels_between(across, across, image.extent.width).first;
  return {row.get(x, 0, 0), row.get(x, 0, 1), row.get(x, 0, 2)};
}

/// It starts on the same light as the whole.
Look first_steps(const Look& whole, std::size_t count) {
  Look look = whole;
  look.steps.erase(look.steps.begin() + static_cast<std::ptrdiff_t>(count), look.steps.end());
  if (!look.keeps_own_encoding()) look.input.set("primaries", input_signal(whole).primaries.name());
  return look;
}

}  // namespace

const Scene& Previewer::show(const std::string& path, const RenderOptions& options) {
  session_.reach().check(path);
  const InputOptions& input = options.input;
  const std::string wanted =
      join({path, file_stamp(path), input.layer.value_or(""), input.input_space.value_or(""),
            to_text(input.white_nits.value_or(0)), to_text(input.wrap), to_text(input.at.value_or(0)),
            join(options.look.import.corona, "\n")},
           "\n");
  if (wanted == shown_) return scene_;
  session_.run([&] {
    scene_ = PictureJob{{path}, options, InputFiles(session_)}.subjects()[0].scene.surveyed();
  });
  session_.computed_layers()->clear();
  shown_ = wanted;
  return scene_;
}

View Previewer::view(Look look, const ViewRequest& request) {
  if (request.in_stops) look = first_steps(look, look.end_of_scene_light());
  const InputFiles files(session_);
  const Pipeline pipeline(look, scene_.description(), {target_of(request)}, files);
  for (const Path& path : files.paths()) look_file_stamps_.try_emplace(path, file_stamp(path));

  View view{.full = pipeline.result().full_extent, .slider_ranges = pipeline.planned().slider_ranges};
  view.notes =
      pipeline.render(scene_, [&](const OutputImage& image) { render_region(image, request.region, view); })
          .notes;
  return view;
}

std::vector<ProbedStep> Previewer::probe(const Look& look, double across, double down) {
  // From the whole look backward, since the first target is the one whose stages the others share.
  std::vector<Target> targets;
  std::vector<ProbedStep> steps;
  for (std::size_t count = look.steps.size() + 1; count-- > 0;) {
    if (count > 0 && !look.steps[count - 1].enabled) continue;
    targets.push_back({.alpha = AlphaPolicy::flatten, .look = first_steps(look, count)});
    steps.push_back({count > 0 ? look.steps[count - 1].id : "input"});
  }
  std::vector<Sink> sinks;
  sinks.reserve(steps.size());
  for (ProbedStep& step : steps) {
    sinks.emplace_back([&step, across, down](const OutputImage& image) {
      step.value = pixel_of(image, across, down);
      step.signal = image.signal.describe();
    });
  }
  Timeline still;
  Pipeline(look, scene_.description(), targets, InputFiles(session_)).render(scene_, sinks, still);
  std::ranges::reverse(steps);
  return steps;
}

Triple Previewer::pick(const Look& look, const std::string& id, double across, double down) {
  constexpr int reach_pixels = 2;  // A render's noise would spoil one pixel.
  const std::size_t count = std::ranges::find(look.steps, id, &Step::id) - look.steps.begin();
  Triple sum{};
  const auto add_around = [&](const OutputImage& image) {
    const auto around = [](double share, int size) {
      return pixels_between(share - 1.0 * reach_pixels / size, share + 1.0 * reach_pixels / size, size);
    };
    const auto [left, width] = around(across, image.extent.width);
    const auto [top, height] = around(down, image.extent.height);
    const Image rows = Image::planar({image.extent.width, height}, 3);
    image.render(top, rows);
    for (int i = 0; i < 3 * width * height; ++i)
      sum[i % 3] += std::max(rows.get(left + i / 3 % width, i / 3 / width, i % 3), 0.0);
  };
  Pipeline(first_steps(look, count), scene_.description(), {{.alpha = AlphaPolicy::flatten}},
           InputFiles(session_))
      .render(scene_, add_around);
  const double largest = std::ranges::max(sum);
  if (largest == 0) fail("the picture is black there, so it has no colour to pick");
  for (double& channel : sum) channel = std::round(1e4 * channel / largest) / 1e4;
  return sum;
}

int Previewer::look_revision() {
  for (auto& [path, stamp] : look_file_stamps_) {
    const std::string now = file_stamp(path);
    if (std::exchange(stamp, now) != now) ++look_revision_;
  }
  return look_revision_;
}

}  // namespace tonemill
