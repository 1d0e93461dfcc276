#include <OpenEXR/ImfStandardAttributes.h>

#include "exr_files.h"
#include "look/look_file.h"
#include "support.h"

namespace tonemill::test {
namespace {

Image grey_image(Extent extent, const std::function<double(double across, double down)>& stops) {
  return image_of(extent, [&](int x, int y) {
    const double light = mid_grey * std::exp2(stops((x + 0.5) / extent.width, (y + 0.5) / extent.height));
    return Triple{light, light, light};
  });
}

/// From 0 to 255, not rounded.
struct Shown {
  explicit Shown(const Image& image, const char* look = "balanced")
      : values(render_values(built_in_look(look), image, Backend::cpu, {Target::Form::encoded})) {}

  double operator()(int x, int y) const { return 255 * values.get(x, y, 1); }

  Image values;
};

bool is_window(double across, double down) {
  return std::abs(across - 0.5) < 0.125 && std::abs(down - 0.5) < 0.25;
}

TEST(LocalExposure, AWallStaysFlatBesideAWindowEightStopsBrighter) {
  for (const double wall : {-4.0, -2.0, 0.0, 1.0, 2.0, 3.0}) {
    const Shown shown(
        grey_image({320, 180}, [&](double u, double v) { return wall + (is_window(u, v) ? 8 : 0); }));
    for (int x = 0; x < 120; ++x) ASSERT_NEAR(shown(x, 90), shown(0, 0), 6) << wall << " stops, at " << x;
  }
}

TEST(LocalExposure, ShowsAViewThatTheCurveAloneBurnsOut) {
  const Image room = grey_image({320, 180}, [](double u, double v) {
    return is_window(u, v) ? 6 + (std::fmod(v * 30, 2) < 1 ? 0.5 : -0.5) : 0;
  });
  const Shown plain(room, "gt7");
  const Shown shown(room);
  EXPECT_NEAR(plain(160, 87), plain(160, 93), 0.1);
  EXPECT_GT(shown(160, 87) - shown(160, 93), 30);
  EXPECT_LT(shown(160, 87), 254);
  EXPECT_NEAR(shown(10, 10), plain(10, 10), 1);
}

TEST(LocalExposure, AGlowGetsNoRingAndTheSunStaysWhite) {
  for (const double wall : {-3.0, 0.0, 1.5}) {
    for (const double width : {0.01, 0.04, 0.1}) {
      const auto glow = [&](double u, double v) {
        return wall + 15 * std::exp(-(std::pow(u - 0.5, 2) + std::pow(v - 0.5, 2)) / (2 * width * width));
      };
      const Shown shown(grey_image({400, 400}, glow));
      double highest = 0;
      for (int x = static_cast<int>(200 - 800 * width); x < 200; ++x) {
        ASSERT_GT(shown(x, 200), highest - 1) << wall << ", " << width << ", " << x;
        highest = std::max(highest, shown(x, 200));
      }
      EXPECT_GT(highest, 254.5);
    }
  }
}

TEST(LocalExposure, ChangesNoColourAndAtZeroNothing) {
  const Image image = random_image({60, 40}, -8, 8);
  const Image result = render_values(look_of({"local_exposure"}), image, Backend::reference);
  for (int x = 0; x < 60; ++x) {
    const auto gain = [&](int c) { return result.get(x, 7, c) / image.get(x, 7, c); };
    EXPECT_NEAR(gain(0) / gain(2), 1, 1e-12);
  }
  const Look off = look_of({"local_exposure highlights=0 shadows=0 detail=0"});
  EXPECT_LT(largest_difference(render_values(off, image, Backend::reference), image), 1e-9);
}

TEST(LocalExposure, StaysAfterOtherWorkOnSceneLight) {
  Look look = built_in_look("balanced");
  look.add_from_text("glare", {}, Placing::by_role);
  EXPECT_EQ(look.steps[1].id, "glare");
}

double blobs(double u, double v) {
  return 1 + 3 * std::sin(9 * u) * std::cos(7 * v) + 2 * std::sin(31 * u * v);
}

TEST(LocalExposure, GivesTheSamePictureAtAnyResolution) {
  const Shown small(grey_image({320, 180}, blobs));
  const Shown large(grey_image({1600, 900}, blobs));
  for (int i = 0; i < 320 * 180; i += 7)
    ASSERT_NEAR(small(i % 320, i / 320), large(i % 320 * 5 + 2, i / 320 * 5 + 2), 1) << i;
}

TEST(LocalExposure, DoesNotFlickerAsALampMovesPixelByPixel) {
  std::vector<double> beside;
  for (int left = 300; left < 316; ++left) {
    const Shown shown(grey_image({640, 360}, [&](double u, double v) {
      const bool is_lamp = std::abs(u * 640 - left - 1) < 1 && std::abs(v * 360 - 180) < 1;
      return is_lamp ? 12 : 2.5;
    }));
    beside.push_back(shown(left + 8, 180));
  }
  EXPECT_LT(std::ranges::max(beside) - std::ranges::min(beside), 1);
}

class Panoramas : public InFolder {
 protected:
  /// The most that turning the scene by half changes the picture, in codes.
  static double seam(const Imf::Header& header, const std::string& options) {
    std::vector<Image> pictures;
    for (const int turn : {0, 128}) {
      write_test_exr("in.exr", header, {"R", "G", "B"}, [&](int x, int y, int) {
        const int column = (x + turn) % 256;
        return column < 12 && std::abs(y - 64) < 20 ? 20 : 1.0;
      });
      EXPECT_EQ(shell("tonemill render in.exr --no-dither -o x.png " + options).status, 0);
      pictures.push_back(read_image("x.png"));
    }
    const Image turned_back =
        image_of({256, 128}, [&](int x, int y) { return pixel(pictures[1], (x + 128) % 256, y); });
    return 255 * largest_difference(pictures[0], turned_back);
  }
};

TEST_F(Panoramas, HaveNoSeamIfTaggedOrSaidToWrap) {
  const Imf::Header plain(256, 128);
  Imf::Header environment = plain;
  Imf::addEnvmap(environment, Imf::ENVMAP_LATLONG);
  Imf::Header texture = plain;
  Imf::addWrapmodes(texture, "periodic,clamp");
  for (const std::string look :
       {"--look balanced", "--look gt7 --exposure -2 --stage bloom",
        "--look gt7 --exposure -2 --stage 'glare threshold=1 intensity=0.5' --stage vignette"}) {
    EXPECT_GT(seam(plain, look), 5) << look;
    EXPECT_LT(seam(plain, look + " --wrap"), 1.5) << look;
    EXPECT_LT(seam(environment, look), 1.5) << look;
    EXPECT_LT(seam(texture, look), 1.5) << look;
  }
}

using Suggestions = InFolder;

TEST_F(Suggestions, BalancedIsSuggestedOnlyWhereTheDefaultBurnsMuchOut) {
  const auto advice = [](int window_columns, const std::string& options) {
    write_test_exr("in.exr", {100, 50}, {"R", "G", "B"},
                   [&](int x, int, int) { return x < window_columns ? 30 : 0.1; });
    return shell("tonemill render in.exr -o x.png " + options).err;
  };
  EXPECT_THAT(advice(20, ""), HasSubstr("--look balanced"));
  EXPECT_THAT(advice(20, "--exposure auto"), HasSubstr("--look balanced"));
  for (const std::string& said : {advice(1, ""), advice(20, "--look gt7"), advice(20, "--peak-nits 4000"),
                                  advice(20, "--look default --stage local_exposure")})
    EXPECT_THAT(said, Not(HasSubstr("balanced")));
}

}  // namespace
}  // namespace tonemill::test
