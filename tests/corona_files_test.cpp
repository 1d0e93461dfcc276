#include <OpenEXR/ImfFloatAttribute.h>
#include <OpenEXR/ImfStringAttribute.h>
#include <nlohmann/json.hpp>

#include "exr_files.h"
#include "formats/corona/coffi.h"
#include "formats/corona/coffi_container.h"
#include "formats/image_file.h"
#include "look/look_file.h"
#include "products/corona/import.h"
#include "support.h"

namespace tonemill::test {
namespace {

// No real .cxr was available. These are built from the documented attributes.

using CoronaFiles = InFolder;
using Json = nlohmann::json;

CoronaOperator op(const std::string& name, std::uint64_t entity, const std::string& field, double value,
                  bool enabled = true) {
  return {name, entity, 7, {{"enabled", "bool", {enabled ? 1.0 : 0.0}}, {field, "flt32", {value}}}};
}

CoronaOperator exposure(double stops) { return op("SimpleExposure", 1, "simpleExposure", stops); }

std::string conf_with(const std::vector<CoronaOperator>& stack) {
  return "String colorMap.pipeline = " + encode_coffi(stack) + "\n";
}

Look look_from(const std::string& text) {
  Conf conf;
  override_conf(conf, Conf::parse(text, "a.conf"));
  return import_corona(conf, {}).look;
}

double grey_through(const std::string& conf, double grey) {
  return eval(look_from(conf), {grey, grey, grey})[1];
}

/// One flat value to a layer, under a stack that doubles.
void write_cxr(const Path& path, const std::map<std::string, double>& layers,
               const std::map<std::string, std::string>& attributes, int side = 4) {
  Imf::Header header(side, side);
  header.insert("corona.cm.pipeline", Imf::StringAttribute(encode_coffi({exposure(1)})));
  header.insert("corona.denoise.blendamount", Imf::FloatAttribute(0.25));
  for (const auto& [name, value] : attributes) header.insert(name, Imf::StringAttribute(value));
  Names channels;
  std::vector<double> values;
  for (const auto& [layer, value] : layers) {
    for (const char* channel : {"R", "G", "B"}) {
      channels.push_back(layer == "CORONA_FB_WEIGHTS" ? layer : layer + channel);
      values.push_back(value);
    }
  }
  write_test_exr(path, header, channels, [&](int, int, int index) { return values[index]; });
}

double green_of(const Path& path) { return read_image(path).get(1, 1, 1); }

TEST(Conf, ReadsWhatCoronaAndPeopleWrite) {
  const Conf conf = Conf::parse(
      "\uFEFF  # note\r\n  float a.b   = 1\r\nInt a.B=50.0 # again\nStr p = \"C:\\\\a \\\"b\\\"\"\nString e "
      "=\nVec3 t = 1 0,5 2\nBool on = TRUE\nFloat h = 0,5",
      "");
  EXPECT_EQ(conf.number("a.b"), 50);
  EXPECT_EQ(conf.find("p")->value, "C:\\a \"b\"");
  EXPECT_EQ(conf.numbers("t"), (Numbers{1, 0.5, 2}));
  EXPECT_EQ(conf.flag("on"), true);
  EXPECT_EQ(conf.number("h"), 0.5);
  EXPECT_EQ(Conf::parse(conf.text(), "").find("p")->value, conf.find("p")->value);
  EXPECT_THAT(error_of([] { look_from("\nFloat colorMap.contrast = high"); }),
              HasSubstr("a.conf: line 2: colorMap.contrast is 'high'"));
  EXPECT_THAT(error_of([] { look_from("Float colorMap.colorTemp = 5"); }),
              HasSubstr("line 1: colorMap.colorTemp: temperature is 5"));
}

TEST(Conf, FlatKeysSetTheFirstOperatorOfTheirKind) {
  EXPECT_NEAR(grey_through("float colorMapping.exposure = 1", 0.25), 0.5, 1e-6);
  EXPECT_NEAR(grey_through("Float colorMap.highlightCompression = 2", 2), 1, 1e-6);
  EXPECT_NEAR(grey_through("Bool colorMap.usePhotographic = true\nFloat colorMap.iso = 200", 1 / 0.0889323),
              1, 1e-6);
  EXPECT_EQ(grey_through(conf_with({exposure(3), op("SimpleExposure", 2, "simpleExposure", 1)}) +
                             "Float colorMap.simpleExposure = 1",
                         1),
            4);
  EXPECT_EQ(grey_through(conf_with({exposure(3)}) + "Bool colorMap.enabled = false", 1), 1);
}

TEST(Coffi, OperatorsRunInTheirOrderEachWithItsSwitch) {
  const CoronaOperator reinhard = op("Reinhard", 9, "highlightCompression", 2);
  EXPECT_EQ(grey_through(conf_with({exposure(1), reinhard, op("Contrast", 3, "contrast", 9, false)}), 1), 1);
  EXPECT_EQ(grey_through(conf_with({reinhard, exposure(1), op("Future", 3, "x", 9, false)}), 1), 1.25);
  EXPECT_THAT(error_of([] { look_from(conf_with({op("Future", 3, "x", 9)})); }),
              testing::AllOf(HasSubstr("Future"), HasSubstr("skip_missing")));
}

TEST(Coffi, ReadsCurvesByTheirReportedLayout) {
  CoffiSections sections = unpack_coffi(encode_coffi({{"Curves", 1}}));
  std::string payload = coffi_str("Chaos.CurvesOperator.Data") + std::string(5, 0) + "\1\1\2";
  append_bytes(payload, {0.0F, 0.5F, 1.0F, 0.5F});
  sections.entities = coffi_var(1) + sections.root +
                      coffi_str(payload + '\1' + std::string(16, 0) + coffi_str("PiecewiseCubic") + "\1\1");
  EXPECT_NEAR(grey_through("String colorMap.pipeline = " + pack_coffi(sections), 0.9), std::pow(0.5, 2.2),
              1e-7);
}

TEST(Coffi, RefusesCyclesDanglingReferencesAndBombs) {
  const auto error_with = [](const std::function<void(CoffiSections&)>& change) {
    CoffiSections sections =
        unpack_coffi(encode_coffi({exposure(1), op("SimpleExposure", 2, "simpleExposure", 1)}));
    change(sections);
    return error_of([&] { decode_coffi(pack_coffi(sections)); });
  };
  const auto predecessor = [](CoffiSections& sections) -> char& {
    return sections.entities[sections.entities.find("Operator\1") + 8];
  };
  EXPECT_THAT(error_with([&](CoffiSections& sections) { predecessor(sections) = 2; }), HasSubstr("cycle"));
  EXPECT_THAT(error_with([&](CoffiSections& sections) { predecessor(sections) = 5; }),
              HasSubstr("entity 5, which it does not hold"));
  EXPECT_THAT(error_with([](CoffiSections& sections) { sections.types.resize(5 << 20); }),
              HasSubstr("past the limit"));
}

TEST(CoronaParsers, ADamagedInputIsReadOrRefused) {
  const std::string conf = conf_with({exposure(1), op("Contrast", 2, "contrast", 2)}) +
                           "Vec3 colorMap.tint = 1 1 1\nBool colorMap.lut.enable = true\n";
  const CoffiSections whole = unpack_coffi(conf.substr(27, conf.find('\n') - 27));
  check_property(
      [&] {
        error_of([&] { look_from(damaged(conf)); });
        for (const CoffiSections& sections : {CoffiSections{damaged(whole.root), whole.entities, whole.types},
                                              {whole.root, damaged(whole.entities), whole.types},
                                              {whole.root, whole.entities, damaged(whole.types)}}) {
          error_of([&] { look_from("Str colorMap.pipeline = " + pack_coffi(sections)); });
        }
      },
      1000);
}

TEST_F(CoronaFiles, AnEnabledLutIsFoundOrNamed) {
  write_file("a.conf", conf_with({{"Lut",
                                   1,
                                   0,
                                   {{"enabled", "bool", {1}},
                                    {"path", "path", {}, "Z:/luts/Half.CUBE"},
                                    {"opacity", "flt32", {1}},
                                    {"logarithmic", "bool", {0}}}}}));
  expect_refusal(shell("tonemill eval --look a.conf", "1,1,1"), 1,
                 "'Z:/luts/Half.CUBE' cannot be found, nor beside the image; name its folder with --lut-dir");
  EXPECT_EQ(shell("tonemill eval --look a.conf --skip-missing", "1,1,1").out, "1,1,1\n");
  std::filesystem::create_directory("mine");
  write_file("mine/half.cube", "LUT_1D_SIZE 2\n0 0 0\n0.5 0.5 0.5\n");
  EXPECT_THAT(shell("tonemill eval --look a.conf --lut-dir mine", "1,1,1").out,
              testing::StartsWith("0.2176"));
}

TEST_F(CoronaFiles, ElementsAreToneMappedOrRawAsFlagged) {
  write_cxr(
      "a.cxr", {{"", 0.1}, {"My_Direct.", 0.2}, {"Albedo.", 0.3}, {"SqrAlbedo.", 9}, {"HairIds.", 9}},
      {{"corona.elements",
        R"("My-Direct, 1|My-Direct|Direct|Foo ColorMapped", "Albedo|Albedo|Albedo|", "HairIds|HairIds|HairIds|")"}});
  EXPECT_EQ(
      Json::parse(shell("tonemill info --json a.cxr").out)["elements"],
      (Json{
          {"BEAUTY", "tone-mapped"}, {"Alpha", "raw"}, {"My-Direct, 1", "tone-mapped"}, {"Albedo", "raw"}}));
  ASSERT_EQ(
      shell("tonemill render a.cxr --element '*' -o b.exr && tonemill render a.cxr --layer albedo -o c.exr")
          .status,
      0);
  EXPECT_EQ(files_here(),
            (Names{"a.cxr", "b.Albedo.exr", "b.Alpha.exr", "b.My-Direct, 1.exr", "b.exr", "c.exr"}));
  for (const auto& [file, value] : {std::pair{"b.exr", 0.2},
                                    {"b.My-Direct, 1.exr", 0.4},
                                    {"b.Albedo.exr", 0.3},
                                    {"c.exr", 0.3},
                                    {"b.Alpha.exr", 1.0}})
    EXPECT_NEAR(green_of(file), value, 1e-7);

  write_cxr("unlisted.exr", {{"", 0.1}, {"CESSENTIAL_Direct.", 0.2}, {"CTexmap.", 0.3}}, {});
  EXPECT_EQ(Json::parse(shell("tonemill info --json unlisted.exr").out)["elements"],
            (Json{{"BEAUTY", "tone-mapped"},
                  {"Alpha", "raw"},
                  {"CESSENTIAL_Direct", "tone-mapped"},
                  {"CTexmap", "raw"}}));
}

TEST_F(CoronaFiles, OutsideReadersSeeOurJpegAndTiff) {
  write_cxr("a.cxr", {{"", 0.1}}, {}, 16);
  for (const char* file : {"b.png", "b.JPG", "b.tif"}) {
    const Outcome outcome =
        shell(fmt::format("tonemill render a.cxr --depth 8 --no-dither -o {0} && ffmpeg -v error -i {0} -f "
                          "rawvideo -pix_fmt rgb24 -",
                          file));
    EXPECT_EQ(outcome.out, std::string(768, 123)) << file;
  }
}

TEST_F(CoronaFiles, LightMixAndDenoisingComeFromStoredLayers) {
  write_cxr(
      "a.cxr",
      {{"", 1}, {"DenoisedBEAUTY.", 5}, {"Sun.", 1}, {"DenoisedSun.", 3}, {"Lamp.", 10}, {"Off.", 100}},
      {{"corona.elements",
        R"("Sun|Sun|LightSelect|", "DenoisedSun|DenoisedSun|LightSelect|", "Lamp|Lamp|LightSelect|", "Off|Off|LightSelect|")"},
       {"corona.cm.lightmixintensities", "2, 0.5, 1"},
       {"corona.cm.lightmixcolors", "1 1 1, 1 0.5 1, 1 1 1"},
       {"corona.cm.lightmixenabledlayers", "true, 1, false"},
       {"corona.denoise.blendenabled", "1"}});
  ASSERT_EQ(shell("tonemill render a.cxr -o b.exr && tonemill render a.cxr --element LightMix -o mix.exr && "
                  "tonemill corona -e lightmix -s 'Bool denoise.blendEnabled = false' -s 'FloatArray "
                  "colorMap.lightmixIntensities = 1, 0, 1' a.cxr sun.exr")
                .status,
            0);
  EXPECT_EQ(green_of("b.exr"), 4);
  EXPECT_NEAR(green_of("mix.exr"), 2 * (2 * 1.5 + 5 * std::pow(0.5, 2.2)), 1e-5);
  EXPECT_EQ(green_of("sun.exr"), 2);
}

TEST_F(CoronaFiles, ALookHoldsItsElementDenoisingAndLightsAndFindsThemByName) {
  make_folder("in");
  write_cxr("in/a.cxr", {{"", 1}, {"Sun.", 1}, {"DenoisedSun.", 3}, {"Lamp.", 10}},
            {{"corona.elements", R"("Sun|Sun|LightSelect|", "Lamp, 2|Lamp|LightSelect|")"}});
  write_cxr(
      "in/b.cxr", {{"", 1}, {"Sun.", 1}, {"Lamp.", 10}, {"Sky.", 100}},
      {{"corona.elements", R"("Sky|Sky|LightSelect|", "Lamp, 2|Lamp|LightSelect|", "Sun|Sun|LightSelect|")"},
       {"corona.cm.lightmixintensities", "0.25, 7, 7"}});
  for (const std::string look : {"mix.toml", "mix.conf"}) {
    ASSERT_EQ(shell("tonemill export --look in/a.cxr --element LightMix --set input.Sun_intensity=2 --set "
                    "input.Lamp__2_on=false "
                    "--set input.denoise_blend=0.5 -o " +
                    look)
                  .status,
              0);
    const Outcome outcome = shell(fmt::format("tonemill render in --look {} --format exr -o out", look));
    EXPECT_THAT(outcome.err, HasSubstr("stay as they were: Sky")) << look;
    EXPECT_EQ(green_of("out/a.exr"), 2 * (2 * 2)) << look;
    EXPECT_EQ(green_of("out/b.exr"), 2 * (25 + 2)) << look;
  }
}

TEST_F(CoronaFiles, FlatKeysWithNoStackAreTheWholeChain) {
  write_file("old.conf",
             "float colorMap.contrast = 1\nBool lensEffects.useLegacyEffect = true\nInt denoise.filterType = "
             "Full\n");
  EXPECT_THAT(shell("tonemill eval --look old.conf", "0.5,1,0.25").out,
              has_match("^0.(5|49999\\d*),(1|0.99999\\d*),"));
  EXPECT_THAT(shell("tonemill import old.conf -o a.toml").err,
              testing::AllOf(HasSubstr("not applied: denoise.filterType"),
                             HasSubstr("not applied: lensEffects.useLegacyEffect")));
  EXPECT_THAT(shell("tonemill eval --corona 'Float colorMap.simpleExposure = 1'", "0.25,0.25,0.25").out,
              testing::StartsWith("0.3743"))
      << "a typed key changes the default stack";
}

TEST_F(CoronaFiles, AConfKeepsEveryLineThatIsNotChanged) {
  const std::string head = "# Mine\r\n  int image.width   = 640\r\n\r\nfloat colorMapping.exposure =";
  const std::string tail = " # Tuned\r\nfloat colorMap.contrast = 1.0\r\nInt bloomGlare.streakCount = 3.0";
  write_file("base.conf", head + "  1" + tail);
  ASSERT_EQ(shell("tonemill import base.conf -o a.toml && tonemill export --look a.toml --base base.conf -o "
                  "same.conf && cmp base.conf same.conf && "
                  "tonemill export --look base.conf --set corona.simple_exposure.stops=2 --set "
                  "corona.bloom_glare.size=9 -o new.conf && "
                  "tonemill export --look base.conf --stage corona.aces_ot -o stack.conf")
                .status,
            0);
  EXPECT_EQ(read_file("new.conf", 1), head + " 2" + tail + "\r\n     Float bloomGlare.size = 9\r\n");
  EXPECT_THAT(read_file("stack.conf", 1), testing::StartsWith(read_file("base.conf", 1)));
  EXPECT_THAT(shell("tonemill eval --look stack.conf", "0.25,0.25,0.25").out, testing::StartsWith("0.3743"));
}

TEST_F(CoronaFiles, CurvesAndLiftGammaGainAreWrittenByTheBasesOwnTypes) {
  CoronaOperator curves{"Curves", 2};
  curves.stored_types = {{"odd", coffi_str("vector") + coffi_str("odd")},
                         {"Chaos.CurvesOperator.Data",
                          coffi_str("custom") + coffi_str("Chaos.CurvesOperator.Data") + coffi_str("odd")}};
  curves.stored_fields = "\1\1\2";
  append_bytes(curves.stored_fields, {0.0F, 0.0F, 1.0F, 0.5F});
  curves.stored_fields += '\1' + std::string(16, 'x') + coffi_str("PiecewiseCubic") + "\1\1";
  const CoronaOperator wheels{
      "LiftGammaGain",
      3,
      0,
      {{"enabled", "bool", {1}}, {"lift", "flt32", {1}}, {"gamma", "flt32", {1}}, {"gain", "flt32", {1}}}};
  write_file("base.conf", conf_with({exposure(1), curves, wheels}));
  const std::string changes =
      " --look base.conf --set corona.simple_exposure.stops=-1 --set corona.lift_gamma_gain.gain=1.5";
  ASSERT_EQ(shell("tonemill export -o new.conf" + changes).status, 0);
  EXPECT_EQ(shell("tonemill eval --look new.conf", "0.5,0.4,0.3").out,
            shell("tonemill eval" + changes, "0.5,0.4,0.3").out);
  const CoronaOperator written =
      decode_coffi(Conf::parse(read_file("new.conf", 1), "").find("colorMap.pipeline")->value).at(1);
  EXPECT_EQ(written.stored_fields, curves.stored_fields);
  EXPECT_EQ(written.stored_types, curves.stored_types);
  expect_refusal(shell("tonemill export --look base.conf --set corona.curves.master=0,0,1,1 -o new.conf"), 1,
                 "16 bytes");
  expect_refusal(shell("tonemill export --stage corona.lift_gamma_gain -o new.conf"), 1, "--base");
}

TEST_F(CoronaFiles, TheCommandLineKeepsCoronasPrecedence) {
  write_cxr("a.cxr", {{"", 1}}, {});
  write_file("two.conf", conf_with({exposure(2)}));
  const std::string three = "--set 'Float colorMap.simpleExposure = 3'";
  for (const auto& [options, value] : {std::pair<std::string, double>{"", 2},
                                       {"-c two.conf " + three, 8},
                                       {three + " --config=two.conf", 4}}) {
    ASSERT_EQ(shell("tonemill corona " + options + " a.cxr b.exr").status, 0);
    EXPECT_EQ(green_of("b.exr"), value);
  }
  EXPECT_THAT(shell("tonemill corona --list-properties").out, HasSubstr("Float bloomGlare.size = 15"));
  expect_refusal(shell("tonemill corona -s 'Float colorMap.exposur = 3' a.cxr b.exr"), 2, "unknown property");
  const Outcome batch = shell("tonemill corona --batch gone.cxr c.png a.cxr d.png");
  EXPECT_EQ(batch.status, 1);
  EXPECT_THAT(batch.err, HasSubstr("gone.cxr"));
  EXPECT_TRUE(exists(Path("d.png")));
}

TEST_F(CoronaFiles, RendersAreMergedByWeight) {
  write_cxr("a.cxr", {{"", 1}, {"CORONA_FB_WEIGHTS", 30}}, {});
  write_cxr("b.cxr", {{"", 5}, {"CORONA_FB_WEIGHTS", 10}}, {});
  for (const auto& [inputs, mean] : {std::pair{"a.cxr b.cxr", 2},
                                     {"-w 1 a.cxr -w 3 b.cxr", 4},
                                     {"-w 10 -w %CORONA_FB_WEIGHTS a.cxr b.cxr", 3}}) {
    ASSERT_EQ(shell(fmt::format("tonemill corona {0} c.exr && tonemill corona -s 'Float "
                                "colorMap.simpleExposure = 2' {0} d.cxr && tonemill render d.cxr -o d.exr",
                                inputs))
                  .status,
              0);
    EXPECT_NEAR(green_of("c.exr"), 2 * mean, 1e-6);
    EXPECT_NEAR(green_of("d.exr"), 4 * mean, 1e-6);
  }
}

TEST_F(CoronaFiles, ALookGoesBackToCorona) {
  const std::string changes =
      "--stage 'corona.bloom_glare blades=5 rotation=9' --stage corona.sharpen --stage "
      "'corona.photographic_exposure iso=900' "
      "--stage 'corona.tint tint=1,0.5,2' --stage 'corona.filmic rich_shadows=0.5' --set "
      "output.encoding=gamma";
  write_image("a.exr", random_image({24, 24}, -4, 4), {}, 32);
  ASSERT_EQ(shell(fmt::format("tonemill export {0} -o a.conf && tonemill render a.exr {0} -o b.exr && "
                              "tonemill render a.exr --look a.conf -o c.exr",
                              changes))
                .status,
            0);
  EXPECT_EQ(largest_difference(read_image("b.exr"), read_image("c.exr")), 0);
  expect_refusal(shell("tonemill export --look gt7 -o b.conf"), 1, "Corona has no such operator");
}

TEST_F(CoronaFiles, TheRealOnesDecodeAndRoundTrip) {
  SKIP_WITHOUT_SHARED();
  for (const auto& entry : std::filesystem::directory_iterator(shared_path("corpus/corona/expected"))) {
    const Json expected = Json::parse(read_file(entry.path(), 1));
    const Path file = shared_path("corpus/corona") / expected["file"].get<std::string>();
    SCOPED_TRACE(file);
    const Conf conf = Conf::parse(read_file(file, 1), "");
    EXPECT_EQ(conf.properties.size(), expected["keyCount"]);
    for (const auto& [key, value] : expected["postKeys"].items()) {
      if (value.is_string()) {
        EXPECT_EQ(conf.find(key)->value, value.get<std::string>());
      } else {
        const Json& first = value.is_array() ? value[0] : value;
        EXPECT_NEAR(conf.numbers(key)->front(), first.is_boolean() ? first.get<bool>() : first.get<double>(),
                    1e-6)
            << key;
      }
    }
    ASSERT_EQ(shell(fmt::format("tonemill import '{}' -o a.toml && tonemill export --look a.toml -o b.conf",
                                file.string()))
                  .status,
              0);
    EXPECT_EQ(
        shell(fmt::format("tonemill export --look a.toml --base '{0}' -o same.conf && cmp same.conf '{0}'",
                          file.string()))
            .status,
        0);
    if (!expected.contains("pipeline") || expected["pipeline"].is_null()) continue;
    EXPECT_EQ(Json::parse(shell(fmt::format("tonemill info --json '{}'", file.string())).out)["stack"],
              expected["pipeline"]["stackInApplicationOrder"]);
    EXPECT_EQ(Conf::parse(read_file("b.conf", 1), "").find("colorMap.pipeline")->value,
              conf.find("colorMap.pipeline")->value);
  }
}

}  // namespace
}  // namespace tonemill::test
