#include "analysis/accuracy.h"
#include "colour/apply_lut.h"
#include "formats/image_file.h"
#include "formats/lut/cube.h"
#include "formats/lut/lut_file.h"
#include "jobs/eval.h"
#include "look/look_file.h"
#include "support.h"

namespace tonemill::test {
namespace {

using Luts = InFolder;

/// Black, but for white at the far corner: it tells the two interpolations apart.
const std::string corner = "LUT_3D_SIZE 2\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n1 1 1\n";

Triple through(const std::string& cube, const Triple& c) {
  return evaluate(apply_lut(parse_cube(cube), rgb(c[0], c[1], c[2])));
}

std::string cube_error(const std::string& text) {
  return error_of([&] { parse_cube(text); });
}

TEST(Cube, ReadsBothDialects) {
  const std::string line = "0 0 0\n1 2 -4\n";
  EXPECT_THAT(through("LUT_1D_SIZE 2\nDOMAIN_MAX 1 2 4\n" + line, {1, 1, 1}), is_near({1, 1, -1}, 1e-9));
  EXPECT_THAT(through("TITLE \"a # b\"\nLUT_1D_INPUT_RANGE -1 1\nLUT_1D_SIZE 2\n" + line, {0, 5, -5}),
              is_near({0.5, 2, 0}, 1e-9));
  EXPECT_THAT(through("LUT_1D_SIZE 2\nLUT_3D_INPUT_RANGE 0 2\n" + corner.substr(0, 14) + "0 0 0\n1 1 1\n" +
                          corner.substr(14),
                      {1, 1, 1}),
              is_near({0.5, 0.5, 0.5}, 1e-9));
  EXPECT_NEAR(through("LUT_1D_SIZE 2\nLUT_IN_VIDEO_RANGE\n" + line, {0, 0, 0})[0], 64 / 1023.0, 1e-9);
  EXPECT_NEAR(through("LUT_1D_SIZE 2\nLUT_OUT_VIDEO_RANGE\n" + line, {940 / 1023.0, 0, 0})[0], 1, 1e-9);
}

TEST(Cube, ReadsWhatPeopleSave) {
  for (const char* text :
       {"\uFEFFlut_1d_size\t2\r  0 0 0 # black\r5E-1 1 +1", "LUT_1D_SIZE 2\r\n0,0 0 0\r\n0,5 1,0 1\r\n",
        "LUT_1D_SIZE 2\n0,0,0\n.5, 1, 1\n", "TITLE \"caf\xE9\"\nLUT_1D_SIZE 2\n0 0 0\n0.5 1 1\n"}) {
    EXPECT_THAT(through(text, {1, 1, 1}), is_near({0.5, 1, 1}, 0)) << text;
  }
}

TEST(Cube, RefusesWhatIsShortOversizedOrNotFinite) {
  EXPECT_EQ(cube_error(corner.substr(0, corner.size() - 6)), "the table ends after 7 of its 8 entries");
  EXPECT_THAT(cube_error(corner + "1 1 1"), HasSubstr("line 10: there are more entries"));
  EXPECT_THAT(cube_error("LUT_3D_SIZE 257"), HasSubstr("from 2 to 256"));
  EXPECT_THAT(cube_error("LUT_1D_SIZE 2\nnan 0 0"), HasSubstr("line 2: 'nan' is not a finite number"));
  EXPECT_THAT(cube_error("LUT_1D_SIZE 2\n0,1 0,2 0,3\n0,5 1"), HasSubstr("line 3"));
  EXPECT_THAT(cube_error("DOMAIN_MAX 0 1 1\n" + corner), HasSubstr("domain is empty"));
  EXPECT_THAT(cube_error("DOMAINMAX 2 2 2\n" + corner), HasSubstr("did you mean 'DOMAIN_MAX'?"));
  check_property([] { error_of([] {
                        through(damaged("DOMAIN_MIN 0 0 0\n" + corner), {0.2, 0.4, 2});
                      }); },
                 1000);
}

TEST_F(Luts, InterpolationOpacityAndSpace) {
  write_file("a.CUBE", corner);
  on_every_backend([](Backend backend) {
    const auto red = [&](const std::string& keys, const Triple& c) {
      return eval(look_of({"lut file=a.CUBE " + keys}), c, backend)[0];
    };
    for (const Triple& c : {Triple{0.2, 0.5, 0.8}, {0.5, 0.8, 0.2}, {0.8, 0.2, 0.5}, {0.5, 0.2, 0.2}}) {
      EXPECT_NEAR(red("space=raw", c), 0.2, 1e-6);
      EXPECT_NEAR(red("space=raw interpolation=trilinear", c), c[0] * c[1] * c[2], 1e-6);
    }
    EXPECT_NEAR(red("space=raw opacity=0.25", {1, 0, 0}), 0.75, 1e-6);
    EXPECT_NEAR(red("interpolation=trilinear", {0.214041, 0.214041, 1}), 0.050876, 1e-5)
        << "0.5 × 0.5, in sRGB codes";
    EXPECT_NEAR(red("space=reinhard output=linear", {3, 3, 3}), 0.75, 1e-6);
  });
  EXPECT_NEAR(eval({"srgb", "lut file=a.CUBE interpolation=trilinear"}, {0.214041, 0.214041, 1})[0], 0.25,
              1e-5)
      << "encoded once";
}

TEST_F(Luts, CameraLogsMatchTheMakersMidGrey) {
  write_file("a.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n");
  for (const auto& [space, code] :
       {std::pair{"acescct", 0.4135884}, {"logc3", 0.391007}, {"slog3", 420 / 1023.0}, {"vlog", 0.42331}}) {
    EXPECT_NEAR(eval_grey({fmt::format("lut file=a.cube space={} output=linear", space)}, 0.18), code, 1e-5);
    EXPECT_THAT(eval({fmt::format("lut file=a.cube space={0} output={0}", space)}, {0.002, 0.003, 0.001}),
                is_near({0.002, 0.003, 0.001}, 1e-7));
  }
}

TEST_F(Luts, ImageLayoutsAreToldApart) {
  const auto graded = [](int r, int g, int b) {
    return Triple{0.1 + r / 20.0, (g + 0.2 * r) / 18, b / 15.0};
  };
  const std::vector<std::pair<Extent, std::function<Triple(int, int)>>> layouts{
      {{256, 16}, [&](int x, int y) { return graded(x % 16, y, x / 16); }},
      {{256, 16}, [&](int x, int y) { return graded(x % 16, 15 - y, x / 16); }},
      {{16, 256}, [&](int x, int y) { return graded(x, y % 16, y / 16); }},
      {{64, 64}, [&](int x, int y) { return graded(x % 16, y % 16, x / 16 + y / 16 * 4); }},
      {{64, 64}, [&](int x, int y) { return graded(x % 16, x / 16 + y % 4 * 4, y / 4); }},
      {{256, 48}, [&](int x, int y) { return y / 16 == 2 ? graded(x % 16, y % 16, x / 16) : Triple{}; }}};
  for (const auto& [extent, colour] : layouts) {
    write_image("a.png", image_of(extent, colour), {.transfer = Transfer::pq},
                16);  // The tag must be ignored.
    EXPECT_THAT(eval({fmt::format("lut file=a.png space=raw index={}", extent.height == 48 ? 2 : 0)},
                     {0.2, 0.4, 0.8}),
                is_near(graded(3, 6, 12), 1e-4));
  }
  write_image("flat.png", flat_image({64, 64}, {}), {}, 8);
  EXPECT_THAT(error_of([] { read_lut("flat.png"); }), HasSubstr("layout=hald or layout=tiles"));
}

TEST_F(Luts, ABadOneIsNeverSkipped) {
  write_file("huge.cube", "LUT_1D_SIZE 2\n0 0 0\n1e39 1 1\n");
  write_file("short.spi1d", "Version 1\nFrom 0 1\nLength 4\nComponents 1\n{\n0\n1\n}\n");
  write_image("nan.exr", flat_image({4, 2}, {NAN, 0, 0}), {}, 32);
  for (const auto& [file, cause] : {std::pair{"gone.cube", "No such file"},
                                    {"huge.cube", "entry 1"},
                                    {"short.spi1d", "OpenColorIO"},
                                    {"nan.exr", "not a usable number"}}) {
    expect_refusal(
        shell(fmt::format("tonemill eval --stage 'lut file={} layout=strip opacity=0'", file), "1,1,1"), 1,
        cause);
  }
}

TEST(RealLuts, LoadAndAgreeWithOpenColorIO) {
  SKIP_WITHOUT_SHARED();
  const auto probe = [](const Path& file) {
    return eval({"lut space=raw file=" + file.string()}, {0.3, 0.5, 0.7});
  };
  for (const auto& entry : std::filesystem::directory_iterator(shared_path("corpus/luts"))) {
    if (entry.path().extension() == ".csv") continue;
    EXPECT_NO_THROW(probe(entry.path())) << entry.path();
  }
  for (const char* neutral : {"hald_4_identity.png", "reshade_square_64.png", "reshade_strip_64.png",
                              "unity-NeutralLUT_16.png", "unity-NeutralLUT_32.png"}) {
    EXPECT_THAT(probe(shared_path("corpus/luts") / neutral), is_near({0.3, 0.5, 0.7}, 1 / 255.0)) << neutral;
  }
  for (const Record& row : read_records(shared_path("corpus/luts/expected.csv"))) {
    if (row.at("r").empty()) continue;
    EXPECT_THAT(probe(shared_path("corpus/luts") / row.at("file")),
                is_near({std::stod(row.at("r")), std::stod(row.at("g")), std::stod(row.at("b"))}, 1e-3))
        << row.at("file");
  }
  for (const auto& entry : std::filesystem::directory_iterator(shared_path("corpus/derived/cube_resaved"))) {
    if (entry.path().stem() == "utf16") {
      EXPECT_THAT(error_of([&] { probe(entry.path()); }), HasSubstr("line 1: this is UTF-16"));
    } else if (entry.path().stem() != "video_range_flags") {
      EXPECT_THAT(probe(entry.path()), is_near({0.3107407, 0.46408, 0.6940744}, 1e-6)) << entry.path();
    }
  }
}

TEST_F(Luts, AnOcioViewMatchesTheLibrarysOwnProgram) {
  const std::string config = source_path("tests/data/config.ocio").string();
  const Image scene = random_image({64, 16}, -6, 3);
  write_image("a.exr", scene, {}, 32);
  for (const auto& [view, form, tolerance] :
       {std::tuple{"Log film", "step for step", 0.1}, {"ACES 1", "³ table", 2}}) {
    ASSERT_EQ(shell(fmt::format("OCIO='{}' ocioconvert a.exr 'Linear Rec.709' theirs.exr '{}'", config, view))
                  .status,
              0);
    const std::string stage = fmt::format("ocio config={} view={}", config, view);
    EXPECT_THAT(shell(fmt::format("tonemill render a.exr --stage '{}' -o ours.png", stage)).err,
                HasSubstr(form));
    const Image theirs = compute(read_image("theirs.exr"), saturate);
    on_every_backend([&, limit = tolerance](Backend backend) {
      EXPECT_LT(difference_between(compute(render_values(look_of({stage}), scene, backend), saturate), theirs,
                                   {}, 255)
                    .codes.percentile_99,
                limit);
    });
  }
  const auto error_with = [&](const std::string& keys) {
    return error_of([&] { eval_grey({"ocio config=" + config + keys}, 1); });
  };
  EXPECT_THAT(error_with(" view=Log flim"), HasSubstr("did you mean 'Log film'?"));
  EXPECT_THAT(error_with(" display=Projector"), HasSubstr("the key 'encoding'"));
  EXPECT_THAT(error_with(" view=ACES 1 max_error=0.001"), HasSubstr("no table holds"));
}

}  // namespace
}  // namespace tonemill::test
