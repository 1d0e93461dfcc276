#include "analysis/accuracy.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "backends/renderer.h"
#include "colour/encoding.h"
#include "graph/functions.h"

namespace tonemill {
namespace {

Image seeded_colours(const std::function<std::array<double, 3>(const std::function<double()>&)>& colour) {
  std::mt19937 random(2100);
  const auto unit = [&] { return static_cast<double>(random()) / std::mt19937::max(); };
  Image image = Image::planar({1024, 32}, 3);
  for (int i = 0; i < 1024 * 32; ++i) {
    const std::array<double, 3> value = colour(unit);
    for (int c = 0; c < 3; ++c) image.set(i % 1024, i / 1024, c, value[c]);
  }
  return image;
}

}  // namespace

Spread Spread::of(std::vector<float> errors) {
  const auto at_99 = errors.begin() + (std::ssize(errors) - 1) * 99 / 100;
  const double mean = std::accumulate(errors.begin(), errors.end(), 0.0) / static_cast<double>(errors.size());
  std::ranges::nth_element(errors, at_99);
  return {mean, *at_99, *std::max_element(at_99, errors.end())};
}

std::string Spread::describe() const {
  return fmt::format("mean {:.3g}, 99th percentile {:.3g}, worst {:.3g}", mean, percentile_99, worst);
}

Image scene_test_colours() {
  return seeded_colours([](const auto& unit) {
    const double light = mid_grey * std::exp2(24 * unit() - 12);
    const double purity = std::min(1.1 * unit(), 1.0);
    std::array<double, 3> colour{unit(), unit(), unit()};
    const auto [low, high] = std::ranges::minmax(colour);
    for (double& channel : colour) channel = light * (1 - purity * (high - channel) / (high - low));
    return colour;
  });
}

Image code_test_colours() {
  return seeded_colours([](const auto& unit) { return std::array{unit(), unit(), unit()}; });
}

Image compute(const std::vector<Image>& images,
              const std::function<Value(const std::vector<Value>&)>& formula) {
  Plan plan;
  Sources sources;
  std::vector<Value> colours;
  for (const Image& image : images) {
    colours.push_back(finite(read_colour(plan.add_source(image.extent, 3))));
    sources.push_back(source_of(image));
  }
  plan.add_result({formula(colours)}, images[0].extent);
  Image result = Image::planar(images[0].extent, plan.result().channel_count);
  make_renderer(Backend::cpu, plan)->render(sources, result);
  return result;
}

Image compute(const Image& image, const std::function<Value(const Value&)>& formula) {
  return compute(std::vector{image}, [&](const std::vector<Value>& colours) { return formula(colours[0]); });
}

std::vector<float> samples_of(const Image& image) {
  std::vector<float> samples;
  for (int y = 0; y < image.extent.height; ++y) {
    samples.insert(samples.end(), image.channels[0].at<float>(0, y),
                   image.channels[0].at<float>(image.extent.width, y));
  }
  return samples;
}

Value delta_e_itp(const Value& a, const Value& b, const Signal& signal) {
  Signal shown = signal;
  if (!shown.is_absolute()) shown.nits_per_unit = 100;
  const Signal ictcp{.primaries = rec2020, .transfer = Transfer::ictcp};
  const Value itp = (convert(a, shown, ictcp) - convert(b, shown, ictcp)) * rgb(1, 0.5, 1);
  return 720 * sqrt(dot(itp, itp));
}

Difference difference_between(const Image& a, const Image& b, const Signal& signal, double max_code) {
  const auto spread_of = [&](const auto& formula) {
    return Spread::of(
        samples_of(compute({a, b}, [&](const std::vector<Value>& c) { return formula(c[0], c[1]); })));
  };
  return {spread_of([&](const Value& x, const Value& y) { return delta_e_itp(x, y, signal); }),
          spread_of([&](const Value& x, const Value& y) { return max_code * largest(abs(x - y)); })};
}

}  // namespace tonemill
