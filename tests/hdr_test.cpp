#include <fmt/ranges.h>

#include "colour/encoding.h"
#include "colour/primaries.h"
#include "look/look_file.h"
#include "support.h"

namespace tonemill::test {
namespace {

/// What a display gives, in cd/m² of Rec.709 for HDR and from 0 to 1 for SDR.
Image shown(const Look& look, const Image& scene, std::optional<double> peak_nits) {
  const Target target{.form = Target::Form::encoded, .peak_nits = peak_nits};
  const Signal signal = Pipeline(look, {scene.extent}, {target}).result().signal;
  EXPECT_EQ(signal.transfer == Transfer::pq, peak_nits.has_value());
  const Image codes = render_values(look, scene, Backend::reference, target);
  return image_of(codes.extent, [&](int x, int y) {
    const auto [r, g, b] = pixel(codes, x, y);
    const Value light = decode(peak_nits ? rgb(r, g, b) : saturate(rgb(r, g, b)), signal);
    return evaluate(convert_primaries(light, signal.primaries, rec709) *
                    (peak_nits ? signal.nits_per_unit : 1));
  });
}

/// From 8 stops under mid grey to 16 over, in quarter stops: a row of greys, and one of a warm colour.
Image hdr_ramps(double grey = mid_grey) {
  return image_of({97, 2}, [=](int x, int y) {
    const double level = grey * std::exp2(x / 4.0 - 8);
    return Triple{level, level * (y == 0 ? 1 : 0.6), level * (y == 0 ? 1 : 0.3)};
  });
}

Look without_neighbours(Look look) {
  for (Step& step : look.steps) {
    if (step.stage->role == Role::scene_light || step.stage->type == "fromsoft.exposure")
      step.enabled = false;
  }
  return look;
}

TEST(Hdr, EveryLookWithAToneMapperReachesTheDisplaysPeakAndNoFurther) {
  for (const std::string& name : built_in_look_names()) {
    if (name == "as-is") continue;
    const Look look = without_neighbours(built_in_look(name));
    for (const double peak_nits : {600, 1000}) {
      SCOPED_TRACE(fmt::format("{} at {}", name, peak_nits));
      const Image hdr = shown(look, hdr_ramps(name == "praxis" ? 7000 : mid_grey), peak_nits);
      for (int x = 1; x < 97; ++x) ASSERT_GE(hdr.get(x, 0, 1), hdr.get(x - 1, 0, 1) * 0.999) << x;
      EXPECT_NEAR(hdr.get(96, 0, 1), peak_nits, 0.05 * peak_nits);
      EXPECT_LT(hdr.get(96, 0, 1), 1.001 * peak_nits);
    }
  }
}

TEST(Hdr, TheGeneralMethodKeepsShadowsMidTonesAndChromaticity) {
  for (const char* name : {"hable", "agx-blender", "aces-hill", "corona", "pbr-neutral"}) {
    SCOPED_TRACE(name);
    Look look = without_neighbours(built_in_look(name));
    look.add_from_text("saturation amount=0.8", {});
    const Image sdr = shown(look, hdr_ramps(), {});
    const Image hdr = shown(look, hdr_ramps(), 1000);
    for (int x = 20; x < 97; ++x) {
      const auto gain = [&](int c) { return hdr.get(x, 1, c) / sdr.get(x, 1, c) / reference_white_nits; };
      ASSERT_NEAR(gain(0) / gain(2), 1, 1e-3) << x;
      if (x <= 37) {
        ASSERT_NEAR(gain(0), 1, 1e-3) << x;
      }
    }
  }
}

TEST(Hdr, AFormulaOrAStageThatEncodesAsSdrDoesNotStandInTheWay) {
  for (const Names& stages : {Names{"formula rgb=x / (1 + x)"}, Names{"gt7", "srgb"}, Names{"hable", "pq"}})
    EXPECT_NEAR(shown(look_of(stages), hdr_ramps(), 1000).get(96, 0, 1), 1000, 5) << stages[0];
}

TEST(Hdr, LocalExposureLeavesMoreOfAWindowToABrighterDisplay) {
  const Image window = flat_image({8, 8}, {20, 20, 20});
  const Look look = built_in_look("balanced");
  EXPECT_LT(shown(look, window, {}).get(0, 0, 1), 0.95);
  EXPECT_GT(shown(look, window, 1000).get(0, 0, 1), 600);
}

class HdrGrades : public InFolder {
 protected:
  static void write_cube(const std::string& name,
                         const std::function<Triple(double r, double g, double b)>& entry) {
    std::string text = "LUT_3D_SIZE 2\n";
    for (int i = 0; i < 8; ++i) text += fmt::format("{}\n", fmt::join(entry(i & 1, i >> 1 & 1, i >> 2), " "));
    write_file(name, text);
  }

  static Image wide_colours() {
    const Image noise = random_image({40, 9}, -6, 9);
    return image_of(noise.extent, [&](int x, int y) {
      const auto [r, g, b] = pixel(noise, x, y);
      return Triple{y % 3 == 0 ? -0.1 * g : r, g, b};
    });
  }
};

TEST_F(HdrGrades, AnIdentityChangesNothing) {
  write_cube("same.cube", [](double r, double g, double b) { return Triple{r, g, b}; });
  for (const std::string mapper : {"gt7", "gt7.native", "aces2", "bt2390", "hable"}) {
    const Image plain = shown(look_of({mapper}), wide_colours(), 1000);
    for (const std::string grade :
         {"lut file=same.cube", "lut file=same.cube space=bt1886", "curves master=0,0,1,1", "lift_gamma_gain",
          "vibrance amount=0", "hue_ranges", "cdl"})
      EXPECT_LT(largest_difference(shown(look_of({mapper, grade}), wide_colours(), 1000), plain), 0.01)
          << mapper << grade;
  }
  const Image plain = shown(look_of({"gt7"}), wide_colours(), 1000);
  for (const std::string grade : {"corona.lut file=same.cube space=linear", "fromsoft.grade"})
    EXPECT_LT(largest_difference(shown(look_of({"gt7", grade}), wide_colours(), 1000), plain), 0.01) << grade;
}

TEST_F(HdrGrades, AnSdrTableGradesMidTonesAsInSdrAndKeepsHighlights) {
  write_cube("grey.cube", [](double r, double g, double b) {
    const double mean = 0.3 * (r + g + b);
    return Triple{mean, mean, mean};
  });
  const Look look = look_of({"gt7", "lut file=grey.cube"});
  const Image hdr = shown(look, hdr_ramps(), 1000);
  EXPECT_NEAR(hdr.get(32, 1, 0) / 250, shown(look, hdr_ramps(), {}).get(32, 1, 0), 1e-4);
  EXPECT_NEAR(hdr.get(96, 0, 0), 1000 * std::pow((0.9 + 0.055) / 1.055, 2.4), 1);
  const Image wide = shown(look, wide_colours(), 1000);
  for (int x = 0; x < 40; ++x) EXPECT_NEAR(wide.get(x, 0, 0), wide.get(x, 0, 1), 1e-3);
}

TEST_F(HdrGrades, AnSdrTableOnAnHdrScreenshotGetsSdrCodes) {
  write_cube("dim.cube", [](double r, double g, double b) { return Triple{r / 2, g / 2, b / 2}; });
  write_image("in.pfm", flat_image({4, 4}, {0.5, 0.5, 0.5}), {}, 32);
  ASSERT_EQ(
      shell("tonemill render in.pfm --stage pq -o pq.png --no-dither && tonemill render pq.png --look as-is "
            "--stage 'lut file=dim.cube' -o out.pfm")
          .status,
      0);
  EXPECT_NEAR(read_image("out.pfm").get(0, 0, 1), 0.1113, 3e-4);  // sRGB 0.7354, halved.
}

}  // namespace
}  // namespace tonemill::test
