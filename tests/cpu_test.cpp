#include "backends/cpu/binding.h"
#include "colour/transfers.h"
#include "core/samples.h"
#include "graph/functions.h"
#include "look/look_file.h"
#include "support.h"

namespace tonemill::test {
namespace {

using Function = std::function<Value(const Value&)>;

/// Of the cpu back end against double, over a seeded sweep, relative to max(floor, the true value).
double worst_error(const Function& function, Range stops, Precision precision, double floor = 0) {
  const Image image = random_image({4099, 4}, stops.low, stops.high);
  Plan plan;
  plan.precision = precision;
  plan.add_result({function(read_colour(plan.add_source(image.extent, 3)))}, image.extent);
  const Image expected = Image::planar(image.extent, 3, Sample::f64);
  make_renderer(Backend::reference, plan)->render({source_of(image)}, expected);
  double worst = 0;
  on_every_backend([&](Backend backend) {
    if (backend == Backend::gpu) return;  // Its own logarithms and powers are the driver's.
    const Image got = Image::planar(image.extent, 3, Sample::f64);
    make_renderer(backend, plan)->render({source_of(image)}, got);
    const auto relative = [&](int x, int y) {
      const double truth = expected.get(x, y, 1);
      return Triple{(got.get(x, y, 1) - truth) / std::max(floor, std::abs(truth))};
    };
    worst =
        std::max(worst, largest_difference(image_of(image.extent, relative), flat_image(image.extent, {})));
  });
  return worst;
}

TEST(VectorMath, IsAsPreciseAsFloatAllows) {
  EXPECT_LT(worst_error([](const Value& x) { return log2(x); }, {-100, 100}, Precision::full, 1), 2e-7);
  EXPECT_LT(worst_error([](const Value& x) { return exp2(-x); }, {-10, 6}, Precision::full), 2e-7);
  EXPECT_LT(worst_error([](const Value& x) { return pow(x, 2.4); }, {-10, 10}, Precision::full), 3e-6);
  EXPECT_LT(worst_error(pq_from_nits, {-14, 14}, Precision::full), 3e-6);
  EXPECT_LT(worst_error(nits_from_pq, {-8, 0}, Precision::full), 6e-6);
}

TEST(Curves, HoldTheirToleranceOrFallBack) {
  const std::vector<Function> functions{
      pq_from_nits, srgb_from_linear, linear_from_srgb, [](const Value& x) { return signed_pow(-x, 1.3); },
      [](const Value& x) { return select(x < 0.3, pow(x, 0.5), 7 + min(x, 3.3)); }};
  for (const Function& function : functions) {
    EXPECT_LT(worst_error(function, {-30, 9}, Precision::eight_bits), 3 * curve_tolerance);
  }
  EXPECT_LT(worst_error(nits_from_pq, {-12, 1}, Precision::eight_bits), 3 * curve_tolerance);
}

TEST(Curves, LoadsAndGathersReadTheSamePieces) {
  const CurveTable table = fit_curve(Graph({signed_pow(read_channel(0, 0), 0.5)}), {});
  alignas(64) std::array<float, 64> in{};
  for (int i = 0; i < std::ssize(in); ++i) in[i] = std::exp2(static_cast<float>(i - 40) / 3);
  on_every_backend([&](Backend) {
    for (const bool all_fitted : {true, false}) {
      in[5] = all_fitted ? 0 : -3;  // Only positive numbers have fine pieces.
      alignas(64) std::array<float, in.size()> loaded{};
      alignas(64) std::array<float, in.size()> gathered{};
      EXPECT_EQ(read_pieces(table, cpu::Fetch::loads, in.data(), loaded.data(), in.size()), all_fitted);
      EXPECT_EQ(read_pieces(table, cpu::Fetch::gathers, in.data(), gathered.data(), in.size()), all_fitted);
      for (int i = 0; i < std::ssize(in); ++i) {
        EXPECT_EQ(std::bit_cast<std::uint32_t>(loaded[i]), std::bit_cast<std::uint32_t>(gathered[i]));
        const double root = std::sqrt(std::abs(in[i]));
        EXPECT_TRUE(in[i] < 0 ? std::isnan(gathered[i])
                              : std::abs(gathered[i] - root) <= curve_tolerance * root)
            << in[i];
      }
    }
  });
}

TEST(Curves, KeepGt7WithinAQuarterOfACode) {
  const Image image = random_image({512, 256}, -10, 6);
  Look look = built_in_look("gt7");
  look.set_from_text("output.dither=none");
  const Target codes = codes_of(8);
  EXPECT_LT(255 * largest_difference(render_values(look, image, Backend::cpu, codes),
                                     render_values(look, image, Backend::reference, codes)),
            0.25);
}

TEST(Compiler, EachOptimisationCanBeLeftOut) {
  const Value c = finite(read_colour(0));
  const Value formula =
      saturate(dot(c, c) * uniform(0) + pow(c, uniform(1)) - c[0] + 2 * c[1] - c[2] / 3 + sqrt(c) + 0 * c);
  const Image image = random_image({300, 1}, -6, -2);
  for (const int mask : {0, 1, 2, 3}) {
    const cpu::Program program = cpu::compile({formula}, {(mask & 1) != 0, (mask & 2) != 0});
    cpu::Binding binding(program, std::array{9.0, 9.0});
    binding.set_uniforms(std::array{0.5, 2.0});
    const Image got = Image::planar(image.extent, 3);
    binding.run({&image, 1}, 0, got);
    for (int x = 0; x < image.extent.width; ++x) {
      const auto [r, g, b] = pixel(image, x, 0);
      ASSERT_NEAR(
          got.get(x, 0, 0),
          std::clamp((r * r + g * g + b * b) / 2 + r * r - r + 2 * g - b / 3 + std::sqrt(r), 0.0, 1.0), 3e-5);
    }
  }
}

using Passes = std::function<Raster(Plan&, const Raster&)>;

Image through(const Passes& passes, const Image& image, const Shape& shape, Backend backend) {
  Plan plan;
  const Raster result = passes(plan, {read_colour(plan.add_source(image.extent, 3)), shape});
  plan.add_result({result.pixel}, result.extent());
  Image got = Image::planar(result.extent(), 3);
  make_renderer(backend, plan)->render({source_of(image)}, got);
  return got;
}

TEST(Filters, RepeatingAndIrregularTapsMatchTheReference) {
  const Gaussian halving{1.5, Gaussian::Outside::black, 2, 0, 3};
  for (const int width : {1, 9, 400, 531}) {
    const Image image = random_image({width, 37}, -2, 0);
    const std::vector<std::pair<Kernel, int>> cases{
        {Gaussian{2.2}, width}, {halving, width / 2 + 6}, {Bilinear(), 2 * width}, {Box(), 1 + width / 3}};
    for (const auto& each : cases) {
      const Passes passes = [&](Plan& plan, const Raster& c) {
        return plan.convolve(plan.filter(c, {each.second, 50}, each.first, Bilinear()),
                             {{{0, 0, 0.5}, {-70, 3, 0.25}, {65, -49, 0.25}}});
      };
      const Image expected = through(passes, image, {image.extent}, Backend::reference);
      on_every_backend([&](Backend backend) {
        EXPECT_LT(largest_difference(through(passes, image, {image.extent}, backend), expected), 1e-6)
            << width;
      });
    }
  }
}

TEST(Filters, AnImageThatWrapsIsFilteredAsTheMiddleOfManyCopies) {
  constexpr int copies = 41;
  const Passes passes = [](Plan& plan, const Raster& c) {
    const Raster blurred = plan.filter(c, c.extent(), Gaussian{3});
    return plan.convolve(plan.filter(blurred, {2 * c.extent().width, 5}, Tent()),
                         {{{-7, 1, 0.5}, {4, 0, 0.5}}});
  };
  for (const int width : {1, 7, 300}) {
    const Image image = random_image({width, 9}, -2, 0);
    const Image many =
        image_of({copies * width, 9}, [&](int x, int y) { return pixel(image, x % width, y); });
    const Image expected = through(passes, many, {many.extent}, Backend::reference)
                               .crop(copies / 2 * 2 * width, 0, {2 * width, 5});
    on_every_backend([&](Backend backend) {
      EXPECT_LT(largest_difference(through(passes, image, {image.extent, true}, backend), expected), 1e-6)
          << width;
    });
  }
}

TEST(Filters, StackedImagesStayApart) {
  const auto stripes = [](int rows) {
    return image_of({20, 3 * rows}, [&](int, int y) { return Triple{1.0 * std::div(y, rows).quot, 0, 1}; });
  };
  const Passes blur = [](Plan& plan, const Raster& c) { return plan.filter(c, {20, 3 * 4}, Gaussian{6}); };
  on_every_backend([&](Backend backend) {
    EXPECT_LT(largest_difference(through(blur, stripes(10), {{20, 30}, false, 3}, backend), stripes(4)),
              1e-6);
  });
}

TEST(Sample, IsExactOnAPlaneAndHoldsTheEdges) {
  for (const Extent extent : {Extent{9, 6}, Extent{1, 6}, Extent{9, 1}}) {
    const auto plane = [](double x, double y) { return Triple{x + 2 * y, x * y, 3 - x}; };
    const Image expected = image_of({600, 20}, [&](int x, int y) {
      return plane(std::clamp(x / 50.0 - 1, 0.0, extent.width - 1.0),
                   std::clamp(y * 0.4 - 1, 0.0, extent.height - 1.0));
    });
    const Passes warp = [&](Plan& plan, const Raster& c) {
      return Raster{sample(plan.store(c), pixel_x() / 50 - 1, pixel_y() * 0.4 - 1), {expected.extent}};
    };
    on_every_backend([&](Backend backend) {
      EXPECT_LT(largest_difference(through(warp, image_of(extent, plane), {extent}, backend), expected),
                1e-5);
    });
  }
}

TEST(Samples, VectorsAndSingleSamplesAgreeInEveryLayout) {
  const Image source = Image::planar({77, 2}, 4);
  for (int i = 0; i < 77 * 8; ++i) source.set(i % 77, i / 77 % 2, i / 154, (i - 20) / 510.0);
  on_every_backend([&](Backend) {
    for (const Sample sample : {Sample::u8, Sample::u16, Sample::f16, Sample::f32}) {
      for (const Image& stored :
           {Image::planar(source.extent, 4, sample), Image::interleaved(source.extent, 3, sample),
            Image::interleaved(source.extent, 4, sample)}) {
        const Image one_by_one = Image::planar(source.extent, 4, sample);
        for (int i = 0; i < 77 * 8; ++i)
          one_by_one.set(i % 77, i / 77 % 2, i / 154, source.get(i % 77, i / 77 % 2, i / 154));
        copy_pixels(source, stored);
        EXPECT_EQ(largest_difference(stored, one_by_one), 0);
        const Image back = Image::planar(source.extent, stored.channel_count);
        copy_pixels(stored, back);
        EXPECT_LT(largest_difference(back, stored), 6e-8);
      }
    }
  });
}

}  // namespace
}  // namespace tonemill::test
