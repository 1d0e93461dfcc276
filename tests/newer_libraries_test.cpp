#include <OpenColorIO/OpenColorABI.h>
#include <OpenEXR/OpenEXRConfig.h>

#include "analysis/accuracy.h"
#include "analysis/statistics.h"
#include "support.h"

namespace tonemill::test {
namespace {

// What only libraries newer than Debian 12's can do. `./dev test-install` runs these against conda-forge's.

TEST(NewerLibraries, Htj2kHoldsTheSamePixelsAsZip) {
  SKIP_WITHOUT_SHARED();
  if (OPENEXR_VERSION_MAJOR * 100 + OPENEXR_VERSION_MINOR < 304)
    GTEST_SKIP() << "skipped: it needs OpenEXR 3.4";
  const Image expected = read_image(shared_path("corpus/exr/codec_zip_f16.exr"));
  for (const char* name : {"codec_htj2k32_f16.exr", "codec_htj2k256_f16.exr"})
    EXPECT_EQ(largest_difference(read_image(shared_path("corpus/derived") / name), expected), 0) << name;
}

TEST(NewerLibraries, Aces2MatchesItsVectors) {
  SKIP_WITHOUT_SHARED();
  if (OCIO_VERSION_HEX < 0x02050000) GTEST_SKIP() << "skipped: it needs OpenColorIO 2.5";
  const std::vector<Record> rows = read_records(shared_path("vectors/aces2_sdr_100_rec709.csv"));
  const auto columns = [&](const std::string& prefix) {
    return image_of({static_cast<int>(rows.size()), 1}, [&](int x, int) {
      return Triple{std::stod(rows[x].at(prefix + "r")), std::stod(rows[x].at(prefix + "g")),
                    std::stod(rows[x].at(prefix + "b"))};
    });
  };
  const Look view =
      look_of({"ocio config=ocio://cg-config-v4.0.0_aces-v2.0_ocio-v2.5 display='sRGB - Display' view='ACES "
               "2.0 - SDR 100 nits (Rec.709)'"});
  const Spread codes =
      difference_between(render_values(view, columns("")), render_values(look_of({"srgb"}), columns("out_")),
                         {.transfer = Transfer::srgb}, 255)
          .codes;
  std::cout << "ACES 2.0, in 8-bit codes: " << codes.describe() << '\n';
  EXPECT_LT(codes.percentile_99, std::get<double>(view.steps[0].args["max_error"]));
}

}  // namespace
}  // namespace tonemill::test
