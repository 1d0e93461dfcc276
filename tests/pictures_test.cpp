// What a look has for single pictures.

#include "look/look_file.h"
#include "sequence_files.h"

namespace tonemill::test {
namespace {

using SinglePictures = WithFrames;

const std::string metered_look = R"(version = 1
[[stage]]
type = "auto_exposure"
[picture."*.exr"]
exposure = -1
[picture."b 2.exr"]
exposure = 1
crop = "4x2+0+0"
)";

TEST_F(SinglePictures, GetTheirOwnSettingsOnTopOfAMeter) {
  make_folder("in");
  for (const char* name : {"in/a.exr", "in/b 2.exr"}) write_flat_exr(name, {0.01, 0.01, 0.01}, 16, 16);
  write_file("set.toml", metered_look);
  run("tonemill export --look set.toml -o saved.toml && tonemill render in --look saved.toml -o out/ "
      "--format exr");
  EXPECT_NEAR(pixel(read_image("out/a.exr"), 0, 0)[0], 0.18 / 2, 0.005);
  EXPECT_NEAR(pixel(read_image("out/b 2.exr"), 0, 0)[0], 0.18 * 2, 0.02);
  EXPECT_EQ(read_image("out/b 2.exr").extent, (Extent{4, 2}));
}

TEST(SinglePicture, WithAWrongKeyIsNamed) {
  EXPECT_THAT(error_of([] { parse_look("[picture.'a.exr']\nexposur = 1\n", "a"); }), HasSubstr("line 2"));
}

}  // namespace
}  // namespace tonemill::test
