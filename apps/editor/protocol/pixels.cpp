#include "protocol/pixels.h"

#include <atomic>
#include <cmath>

#include "core/parallel.h"
#include "core/samples.h"

namespace tonemill::page {
namespace {

Source shrunk(const Source& source, Extent size) {
  const Image small = Image::planar(size, source->channel_count);
  const auto [width, height] = source->extent;
  for_each_band(size.height, 4, [&, width = width, height = height](int first, int count) {
    const Image row = Image::planar({width, 1}, source->channel_count);
    for (int y = first; y < first + count; ++y) {
      copy_pixels(source->read(static_cast<int>((y + 0.5) * height / size.height), 1), row);
      for (int i = 0; i < size.width * small.channel_count; ++i) {
        const auto [c, x] = std::div(i, size.width);
        const auto [left, span] = pixels_between(1.0 * x / size.width, (x + 1.0) / size.width, width);
        const float* samples = row.channels[c].at<float>(left, 0);
        small.set(x, y, c, std::accumulate(samples, samples + span, 0.0) / span);
      }
    }
  });
  return source_of(small);
}

enum State : std::uint8_t { ordinary, black, clipped };

std::vector<State> states_of(const OutputImage& codes, double top) {
  const auto [width, height] = codes.extent;
  std::vector<State> states(std::size_t{1} * width * height);
  for_each_band(height, codes.band_rows, [&, width = width](int first, int count) {
    const Image band = Image::planar({width, count}, codes.channel_count);
    codes.render(first, band);
    for (int y = 0; y < count; ++y) {
      const auto row = [&](int c) { return band.channels[c].at<float>(0, y); };
      for (int x = 0; x < width; ++x) {
        const float brightest = std::max({row(0)[x], row(1)[x], row(2)[x]});
        State& state = states[std::size_t{1} * (first + y) * width + x];
        if (brightest >= top) state = clipped;
        if (brightest < 0.5 / 255) state = black;
      }
    }
  });

  return states;
}

}  // namespace

std::pair<int, int> pixels_between(double from, double to, int size) {
  const double first = std::clamp(std::floor(from * size), 0.0, size - 1.0);
  return {static_cast<int>(first),
          static_cast<int>(std::clamp<double>(std::ceil(to * size), first + 1, size) - first)};
}

Scene small_copy_of(const Scene& scene, int side_pixels) {
  const Extent whole = scene.file.display;
  const Extent size =
      SizeRequest{.scale = std::min(1.0, 1.0 * side_pixels / std::max(whole.width, whole.height))}.of(whole);
  Scene small{scene.file};
  small.file.stored = shrunk(scene.file.picture(), size);
  small.file.display = size;
  small.file.data_x = small.file.data_y = 0;
  if (scene.file.gain_map) small.file.gain_map->pixels = shrunk(scene.file.gain_map->pixels, size);
  const auto layers = std::make_shared<std::map<std::string, SecondPicture>>();
  small.other_layer = [layers, size, whole_layer = scene.other_layer](const std::string& name) {
    if (!layers->contains(name)) {
      const SecondPicture layer = whole_layer(name);
      layers->emplace(name, SecondPicture{shrunk(layer.pixels, size), layer.signal});
    }
    return layers->at(name);
  };
  return small.surveyed();
}

double mark_clipping(const OutputImage& codes, double top, const Image& rgba, std::array<int, 2> corner,
                     Extent scaled) {
  const auto [width, height] = codes.extent;
  const std::vector<State> states = states_of(codes, top);
  for (int y = 0; y < rgba.extent.height; ++y) {
    const auto under = [](int pixel, int count, int size) {
      return pixels_between(1.0 * pixel / count + 1e-9, (pixel + 1.0) / count - 1e-9, size);
    };
    const auto [first_row, row_count] = under(corner[1] + y, scaled.height, height);
    for (int x = 0; x < rgba.extent.width; ++x) {
      const auto [left, span] = under(corner[0] + x, scaled.width, width);
      std::array<int, 3> counts{};
      for (int i = 0; i < row_count * span; ++i)
        ++counts[states[std::size_t{1} * (first_row + i / span) * width + left + i % span]];
      if (counts[clipped] == 0 && counts[black] <= counts[ordinary]) continue;
      const std::uint8_t red = counts[clipped] > 0 ? 255 : 0;
      std::ranges::copy(std::array<std::uint8_t, 4>{red, 48, static_cast<std::uint8_t>(255 - red), 255},
                        rgba.channels[0].at<std::uint8_t>(x, y));
    }
  }
  return static_cast<double>(std::ranges::count(states, clipped)) / static_cast<double>(states.size());
}

}  // namespace tonemill::page
