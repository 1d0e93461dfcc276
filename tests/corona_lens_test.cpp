#include "stages/corona/kernels.h"
#include "support.h"

namespace tonemill::test {
namespace {

Image filtered(const Image& image, const stages::LensKernel& kernel) {
  Plan plan;
  plan.add_result(
      {stages::apply_lens(plan, {read_colour(plan.add_source(image.extent, 3)), {image.extent}}, {kernel})},
      image.extent);
  Image result = Image::planar(image.extent, 3);
  make_renderer(Backend::cpu, plan)->render({source_of(image)}, result);
  return result;
}

double energy(const Image& image, int channel = 1) {
  return mean_of(image, channel) * image.extent.width * image.extent.height;
}

// Directly convolving a single bright pixel gives the kernel itself, so the fast forms are held to that at
// every pixel, which also rules out blocks and rings.

TEST(CoronaBloom, MatchesTheMoffatKernel) {
  for (const double a : {0.15, 0.5, 1.0, 1.5, 2.0, 2.8, 3.6, 5.0, 8.0}) {
    const auto kernel = [&](int x, int y) { return std::pow(1 + (x * x + y * y) / (a * a), -1.25); };
    double sum = 4 * std::numbers::pi * a * a * std::sqrt(a / 500);  // Beyond a radius of 500.
    for (int i = 0; i < 1001 * 1001; ++i)
      sum += std::hypot(i % 1001 - 500, std::div(i, 1001).quot - 500) < 500
                 ? kernel(i % 1001 - 500, i / 1001 - 500)
                 : 0;
    for (const int at : {64, 67}) {
      const Image bloom = filtered(impulse({141, 128}, at, 61), stages::moffat_kernel({141, 128}, {a, a, a}));
      const Image error = image_of(bloom.extent, [&](int x, int y) {
        return Triple{x == at && y == 61 ? 0 : bloom.get(x, y, 1) / (kernel(x - at, y - 61) / sum) - 1};
      });
      EXPECT_LT(largest_difference(error, flat_image(error.extent, {})), 0.05) << "a = " << a;
      EXPECT_NEAR(energy(bloom), 1, 0.002);
    }
  }
}

TEST(CoronaBloom, DispersesWidthAndNotEnergyAboveAThreshold) {
  const Image light = image_of({200, 200}, [](int x, int y) {
    return x == 100 && y == 100 ? Triple{101, 101, 101} : Triple{0.5, 0.5, 0.5};
  });
  const Image image = render_values(
      look_of({"corona.bloom_glare size=100 glare_intensity=0 bloom_intensity=2 color_intensity=1"}), light);
  for (int c = 0; c < 3; ++c) EXPECT_NEAR(energy(image, c) - energy(light, c), 200, 0.4);
  const auto tail = [&](int c) { return image.get(130, 100, c) - 0.5; };  // It goes as the root of the width.
  EXPECT_NEAR(tail(0) / tail(1), std::sqrt(0.87), 0.03);
  EXPECT_NEAR(tail(2) / tail(1), std::sqrt(1.45), 0.03);
}

TEST(CoronaGlare, MatchesThePowerLawAlongAndTheGaussianAcross) {
  for (const auto& [sigma, degrees] :
       {std::pair{2.0, 0.0}, {2.0, 15}, {2.7, 45}, {3.9, 80}, {4.4, 30}, {4.5, 30}, {5.2, 15}}) {
    const stages::Lines streaks{2, degrees, sigma};
    const Image glare =
        filtered(impulse({256, 256}, 129, 128), stages::power_law_kernel({256, 256}, streaks));
    const double radians = degrees * std::numbers::pi / 180;
    double worst = 0;
    for (int i = 0; i < 256 * 256; ++i) {
      const auto [y, x] = std::div(i, 256);
      const double along = (x - 129) * std::cos(radians) - (y - 128) * std::sin(radians);
      const double across = (x - 129) * std::sin(radians) + (y - 128) * std::cos(radians);
      for (const auto& [d, off] : {std::pair{std::abs(along), across}, {std::abs(across), along}}) {
        if (d < 6 * streaks.sigma_pixels || d > 110 || std::abs(off) > 3 * streaks.sigma_pixels) continue;
        const double on_axis =
            0.033 / std::pow(d, 2.43) / (streaks.sigma_pixels * std::sqrt(2 * std::numbers::pi));
        worst = std::max(worst, std::abs(glare.get(x, y, 1) / on_axis -
                                         std::exp(-0.5 * std::pow(off / streaks.sigma_pixels, 2))));
      }
    }
    EXPECT_LT(worst, 0.05) << sigma << " " << degrees;
    EXPECT_NEAR(energy(glare) / (4 * 0.033 * 1.3705), 1, 0.01) << "ζ(2.43) = 1.3705";
  }
}

TEST(CoronaGlare, BladesDecideTheStreaks) {
  for (const auto& [keys, count] : {std::pair{"blades=6", 6},
                                    {"blades=5", 10},
                                    {"blades=0", 0},
                                    {"streak_count=1", 4},
                                    {"streak_count=4", 8}}) {
    const Image image =
        render_values(look_of({fmt::format("corona.bloom_glare threshold=0 bloom_intensity=0 {}", keys)}),
                      impulse({128, 128}, 64, 64));
    const auto is_lit = [&](int degrees) {
      const double radians = degrees * std::numbers::pi / 180;
      return image.get(static_cast<int>(64 + 50 * std::cos(radians)),
                       static_cast<int>(64 + 50 * std::sin(radians)), 1) > 1e-7;
    };
    int streaks = 0;
    for (int degrees = 0; degrees < 360; ++degrees) streaks += is_lit(degrees) && !is_lit(degrees + 1);
    EXPECT_EQ(streaks, count) << keys;
  }
}

TEST(CoronaLens, LeavesNoDarkBorders) {
  on_every_backend([](Backend backend) {
    const Image image =
        render_values(look_of({"corona.bloom_glare size=60", "corona.blur radius=9", "corona.sharpen"}),
                      flat_image({67, 40}, {2, 2, 2}), backend);
    const double expected = 3 + 6 * 0.033 * 1.3705;
    EXPECT_LT(largest_difference(image, flat_image(image.extent, {expected, expected, expected})),
              0.005 * expected);
  });
}

TEST(CoronaBlur, HasTheMeasuredWidthsAndSharpensByTheSame) {
  for (const auto& [radius, sigma] : {std::pair{0.5, 0.205}, {1, 0.41}, {3, 0.8}, {8, 2}, {50, 11.5}}) {
    const Image blurred =
        render_values(look_of({fmt::format("corona.blur radius={}", radius)}), impulse({101, 1}, 50, 0));
    double variance = 0;
    for (int x = 0; x < 101; ++x) variance += blurred.get(x, 0, 0) * (x - 50) * (x - 50);
    EXPECT_NEAR(std::sqrt(variance) / sigma, 1, 0.005);
    const Image sharpened = render_values(look_of({fmt::format("corona.sharpen amount=2 radius={}", radius)}),
                                          impulse({101, 1}, 50, 0));
    EXPECT_NEAR(sharpened.get(51, 0, 0), -2 * blurred.get(51, 0, 0), 1e-6);
  }
}

Image spot_on_grey(double grey, double rise) {
  return image_of({81, 81}, [&](int x, int y) {
    const double level = grey + (x == 40 && y == 40 ? rise : 0);
    return Triple{level, level, level};
  });
}

TEST(CoronaBlur, SpreadsALoneHighlightToTheMeasuredPeakAndKeepsItsLight) {
  for (const double radius : {1.0, 2.0, 4.0, 8.0}) {
    const Image blurred =
        render_values(look_of({fmt::format("corona.blur radius={}", radius)}), spot_on_grey(0, 100));
    EXPECT_NEAR(blurred.get(40, 40, 1) / 100 * std::pow(2 * radius, 2), 1, 0.02) << radius;
    EXPECT_NEAR(mean_of(blurred, 1) * 81 * 81, 100, 0.01);
  }
}

TEST(CoronaSharpening, IsLinearOnFaintDetailAndBoostsALoneHighlight) {
  const auto gain = [](double amount, double grey, double rise) {
    const Image spot = spot_on_grey(grey, rise);
    const auto centre = [&](const std::string& stage) {
      return render_values(look_of({stage}), spot).get(40, 40, 1);
    };
    const double mask = grey + rise - centre("corona.blur radius=4 highlights=0");
    return (centre(fmt::format("corona.sharpen radius=4 amount={}", amount)) - grey - rise) / mask;
  };
  EXPECT_NEAR(gain(2, 0.18, 0.02), 2, 1e-3);
  EXPECT_NEAR(gain(1, 0.5, 1), 1, 1e-3);
  EXPECT_THAT(gain(1, 0, 1), testing::AllOf(testing::Ge(4), testing::Le(5)));
  EXPECT_NEAR(gain(2, 0.18, 50) / gain(1, 0.18, 50), std::pow(2, 1.76), 1e-3);
}

}  // namespace
}  // namespace tonemill::test
