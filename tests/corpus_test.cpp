#include "analysis/statistics.h"
#include "jobs/render.h"
#include "support.h"

namespace tonemill::test {
namespace {

using Corpus = InFolder;

Image rendered(const std::string& file, Backend backend = Backend::cpu) {
  render({{(shared_path("corpus") / file).string()},
          "out.png",
          {.session = {backend_names().at(static_cast<std::size_t>(backend))}}});
  return read_image("out.png");
}

/// The table says where its own reader leaves room.
double tolerance_of(const Record& row) {
  return row.at("note").find("allow 0.002") != std::string::npos ? 0.002 : 1e-5;
}

void expect_means(const Record& row, const std::string& window, const RowSource& source) {
  const Statistics statistics = measure(source);
  for (int c = 0; c < 3; ++c) {
    const double expected = std::stod(row.at(window + "_mean_" + "rgb"[c]));
    EXPECT_NEAR(statistics.mean[c], expected, tolerance_of(row) * std::max(1.0, expected)) << window;
  }
}

TEST_F(Corpus, EveryImageMatchesItsFiguresOrIsRefusedByName) {
  SKIP_WITHOUT_SHARED();
  const std::map<std::string, std::string> refusals{{"exr/arnold_no_beauty.exr", "no colour channels"},
                                                    {"exr/deep.exr", "no colour channels"},
                                                    {"exr/vray_unfinished.exr", "scan lines are missing"}};
  for (const Record& row : read_records(shared_path("corpus/expected.csv"))) {
    const std::string& file = row.at("file");

    SCOPED_TRACE(file);
    const std::string error = error_of([&] { rendered(file); });
    if (file.find("htj2k") != std::string::npos && error.find("HTJ2K needs 3.4") != std::string::npos)
      continue;
    EXPECT_THAT(error, HasSubstr(refusals.contains(file) ? refusals.at(file) : "no error"));
    if (error != "no error") continue;

    const ImageFile image = open_image(shared_path("corpus") / file);
    EXPECT_EQ(image.display, (Extent{std::stoi(row.at("display_w")), std::stoi(row.at("display_h"))}));
    EXPECT_EQ(join(image.channels, " "), row.at("colour_channels"));
    if (row.at("note").find("do not test the mean") != std::string::npos) continue;
    expect_means(row, "data", *image.stored);
    expect_means(row, "display", *image.picture());
  }
}

TEST_F(Corpus, TheChromaticityTwinsMatch) {
  SKIP_WITHOUT_SHARED();
  const Image expected = rendered("exr/yc_rec709.exr");
  for (const char* twin : {"exr/xyz.exr", "exr/yc_xyz.exr"}) {
    const Image image = rendered(twin);
    for (int c = 0; c < 3; ++c) EXPECT_NEAR(mean_of(image, c), mean_of(expected, c), 2.0 / 255) << twin;
  }
}

TEST_F(Corpus, TheSamePictureInOtherFormsMatches) {
  SKIP_WITHOUT_SHARED();
  const Image expected = rendered("derived/pfm_upright.pfm");
  for (const char* twin : {"rgbe_bottom_up.hdr", "rgbe_exposure_2x4.hdr", "rgbe_signature_flat.hdr"})
    EXPECT_EQ(largest_difference(rendered(std::string("derived/") + twin), expected), 0) << twin;
  EXPECT_LE(255 * largest_difference(rendered("other/pq_seine_rec2020.avif"),
                                     rendered("derived/hdr10_seine_cicp.png")),
            1 + 1e-9);
}

TEST_F(Corpus, PhotographsAreWithinOneCodeOfTheReference) {
  SKIP_WITHOUT_SHARED();
  for (const char* file : {"photos/Desk.exr", "photos/Carrots.exr", "exr/all_half_values.exr"}) {
    EXPECT_LE(255 * largest_difference(rendered(file), rendered(file, Backend::reference)), 1 + 1e-9) << file;
  }
}

}  // namespace
}  // namespace tonemill::test
