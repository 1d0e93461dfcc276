#include "jobs/capture/chart.h"

#include <cmath>
#include <numeric>
#include <random>
#include <utility>

#include "core/fail.h"
#include "core/samples.h"
#include "core/small_float.h"
#include "engine/output_files.h"
#include "engine/scene.h"
#include "graph/evaluate.h"

namespace tonemill {
namespace {

// Patches lie on JPEG's blocks, and only their middles are read. Greys and single colours come first, in
// large patches. The lattice's are half the size, but each differs little from those around it, so that
// neither subsampled chroma nor sharpening moves it much.
constexpr Extent chart_extent{3840, 2160};
constexpr int large_pixels = 16;
constexpr int large_columns = chart_extent.width / large_pixels;
constexpr int large_count = 15 * large_columns;
constexpr int grey_count = 2 * large_columns;
constexpr int tuning_count = 5 * large_columns;
constexpr int lattice_size = 48;
constexpr int lattice_count = lattice_size * lattice_size * lattice_size;
constexpr int patch_count = large_count + lattice_count;

/// Where a patch lies in a picture of the chart.
Image patch_in(const Image& chart, int index) {
  if (index < large_count)
    return chart.crop(index % large_columns * large_pixels, index / large_columns * large_pixels,
                      {large_pixels, large_pixels});
  constexpr int side = large_pixels / 2;
  constexpr int tile_columns = chart_extent.width / side / lattice_size;
  index -= large_count;
  const auto [tile_row, tile] = std::div(index / lattice_size / lattice_size, tile_columns);
  const int tile_column = tile_row % 2 == 0 ? tile : tile_columns - 1 - tile;
  // Every other tile is mirrored, so that their edges meet.
  const auto along = [](int tile_place, int level) {
    return side * (tile_place * lattice_size + (tile_place % 2 == 0 ? level : lattice_size - 1 - level));
  };
  return chart.crop(
      along(tile_column, index % lattice_size),
      large_count / large_columns * large_pixels + along(tile_row, index / lattice_size % lattice_size),
      {side, side});
}

Patches split_patches(const Image& all) {
  const auto part = [&](int from, int to) { return all.crop(from, 0, {to - from, 1}); };
  return {part(0, grey_count), part(large_count, patch_count), part(grey_count, grey_count + tuning_count),
          part(grey_count + tuning_count, large_count)};
}

/// From deep shadow to six stops over white, mostly muted. In order of brightness, so that neighbours are
/// alike.
void fill_natural(const Image& row, std::mt19937& random) {
  const auto unit = [&] { return static_cast<double>(random()) / std::mt19937::max(); };
  for (int x = 0; x < row.extent.width; ++x) {
    const double stops = std::lerp(-9, 6, (x + 0.5) / row.extent.width);
    const double spread_stops = 6 * unit();
    for (int c = 0; c < 3; ++c) row.set(x, 0, c, std::exp2(stops + spread_stops * (unit() - 0.6)));
  }
}

const Image& all_chart_colours() {
  static const Image colours = [] {
    const Image halves = Image::planar({patch_count, 1}, 3, Sample::f16);
    const Patches patches = split_patches(halves);
    const std::vector<double>& levels = lattice_levels();
    constexpr int size = lattice_size;
    for (int c = 0; c < 3; ++c) {
      for (int x = 0; x < grey_count; ++x)
        patches.greys.set(x, 0, c, x == 0 ? 0 : std::pow(10, std::lerp(-4, 4, (x - 1.0) / (grey_count - 2))));
      for (int x = 0; x < lattice_count; ++x)
        patches.lattice.set(x, 0, c, levels[std::array{x % size, x / size % size, x / size / size}[c]]);
    }
    std::mt19937 random(709);
    fill_natural(patches.tuning, random);
    fill_natural(patches.testing, random);
    Image floats = Image::planar(halves.extent, 3);
    copy_pixels(halves, floats);
    return floats;
  }();
  return colours;
}

struct PatchReadings {
  Image means = Image::planar({patch_count, 1}, 3);
  std::vector<double> unevenness = std::vector<double>(patch_count);  ///< Of green, against the patch's mean.
};

PatchReadings read_patches(const ImageFile& file) {
  if (file.display != chart_extent) {
    const bool is_scaled = std::abs(1.0 * file.display.width / file.display.height -
                                    1.0 * chart_extent.width / chart_extent.height) < 0.002;
    fail("it is {} x {}, but the chart is {} x {}, so it was {}; export it whole, at full size",
         file.display.width, file.display.height, chart_extent.width, chart_extent.height,
         is_scaled ? "resized" : "cropped or padded, or is another picture");
  }

  const Image pixels = file.picture()->read_all();
  PatchReadings readings;
  for (int i = 0; i < patch_count; ++i) {
    const Image whole = patch_in(pixels, i);
    const int side = whole.extent.width / 2;
    const Image patch = whole.crop(side / 2, side / 2, {side, side});
    for (int c = 0; c < 3; ++c) {
      double sum = 0;
      double squares = 0;
      for (int at = 0; at < side * side; ++at) {
        const double sample = patch.get(at % side, at / side, c);
        sum += sample / (side * side);
        squares += sample * sample / (side * side);
      }
      if (!std::isfinite(sum)) fail("it holds samples that are not finite");
      readings.means.set(i, 0, c, sum);
      if (c == 1)
        readings.unevenness[i] = std::sqrt(std::max(squares - sum * sum, 0.0)) / std::max(std::abs(sum), 1.0);
    }
  }
  return readings;
}

void check_is_of_chart(PatchReadings readings) {
  const auto green = [&](int x) { return std::asinh(readings.means.get(x, 0, 1)); };
  double travel = 0;
  for (int x = 4; x < grey_count; x += 4) travel += std::abs(green(x) - green(x - 4));
  const double rise = green(grey_count - 1) - green(0);
  if (rise < 0.1 || rise < 0.6 * travel)
    fail("the grey ramp along its top does not rise: it is not of this chart, or it is flipped or shifted");

  const auto first = readings.unevenness.begin() + grey_count;
  const auto rough =
      std::count_if(first, first + tuning_count, [](double unevenness) { return unevenness > 4.0 / 255; });
  if (rough > tuning_count / 4)
    fail("its patches are not flat: it is shifted, blurred, grainy or not of this chart");
}

}  // namespace

const std::vector<double>& lattice_levels() {
  static const std::vector<double> levels = [] {
    std::vector<double> light{0};  // Closest together where curves bend and clip.
    const auto add = [&](double stops) { light.push_back(SmallFloat().narrow(std::exp2(stops))); };
    for (const double stops : {-12.0, -10.6, -9.5, -8.6, -7.8, -7.1, -6.5, -6.0, -5.55, -5.1}) add(stops);
    for (int step = -15; step <= 7; ++step) add(0.31 * step);
    for (const double stops :
         {2.55, 2.95, 3.4, 3.9, 4.4, 4.95, 5.55, 6.2, 6.9, 7.7, 8.7, 10.0, 11.5, std::log2(1e4)})
      add(stops);
    return light;
  }();
  return levels;
}

const Patches& chart_colours() {
  static const Patches patches = split_patches(all_chart_colours());
  return patches;
}

void write_chart(const Path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (extension != ".exr") wrong_call("the chart is written as an .exr");
  const Image& colours = all_chart_colours();
  const Image chart = Image::planar(chart_extent, 3, Sample::f16);
  clear_pixels(chart);
  for (int i = 0; i < patch_count; ++i) {
    const Image patch = patch_in(chart, i);
    Image colour = colours.crop(i, 0, patch.extent);
    for (Channel& channel : colour.channels) channel.pixel_stride_bytes = channel.row_stride_bytes = 0;
    copy_pixels(colour, patch);
  }
  OutputFiles({}, false).write_picture(path, Naming::typed_picture, chart, {}, 16);
}

void check_chart(const Path& path) {
  const ImageFile file = open_image(path);
  const Image& expected = all_chart_colours();
  bool matches = file.display == chart_extent;
  const Image found =
      matches ? Origin{path.string()}.blame([&] { return read_patches(file).means; }) : expected;
  for (int i = 0; i < 3 * patch_count; ++i)
    matches = matches && std::abs(found.get(i / 3, 0, i % 3) - expected.get(i / 3, 0, i % 3)) <=
                             2e-3 * expected.get(i / 3, 0, i % 3);
  if (!matches)
    fail("{}: this is not the chart that tonemill probe writes; name the chart first, then the result",
         path.string());
}

ChartResult read_chart_result(const Path& path, const std::optional<std::string>& space) {
  const ImageFile file = open_input(path, {.input_space = space}, {});
  return Origin{path.string()}.blame([&] {
    const PatchReadings readings = read_patches(file);
    check_is_of_chart(readings);
    return ChartResult{split_patches(readings.means), file.signal,
                       file.signal.is_linear() && file.stored->sample >= Sample::f16};
  });
}

}  // namespace tonemill
