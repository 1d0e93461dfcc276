#include <rapidcheck.h>

#include "formats/csv.h"
#include "look/look_file.h"
#include "support.h"

namespace tonemill::test {
namespace {

std::string error_in(const std::string& text) {
  return error_of([&] { eval(parse_look(text, "a.toml"), {}); });
}

const std::string two_stages =
    "version = 1\n[[stage]]\ntype = \"exposure\"\nstops = 1\n\n[[stage]]\ntype = \"reinhard\"\n";

TEST(LookFile, RunsItsStagesInOrder) {
  EXPECT_THAT(eval(parse_look(two_stages, ""), {0.5, 1.5, 0}), is_near({0.5, 0.75, 0}, 1e-12));
  EXPECT_THAT(eval(parse_look(two_stages + "enabled = false\n", ""), {0.5, 1.5, 0}), is_near({1, 3, 0}, 0));
}

TEST(LookFile, ReadsWhatWindowsSaves) {
  std::string text = "\xEF\xBB\xBF";
  for (const char letter : two_stages) text += letter == '\n' ? " \r\n" : std::string(1, letter);
  EXPECT_NEAR(eval(parse_look(text, ""), {0.5, 0, 0})[0], 0.5, 1e-12);
  EXPECT_THAT(error_in(std::string("\xFF\xFEv\0e\0", 6)), HasSubstr("UTF-16"));
  EXPECT_THAT(error_in("[output]\ndither_mask = \"C:\\masks\\a.png\""), HasSubstr("single quotes"));
}

TEST(LookFile, NamesTheLineAndTheNearestRightName) {
  EXPECT_EQ(error_in("[[stage]]\ntype = 'exposure'\nstop = 1"),
            "a.toml: line 3: unknown key 'stop'; did you mean 'stops'?");
  EXPECT_EQ(error_in("[[stage]]\ntype = 'gt8'"), "a.toml: line 2: unknown stage 'gt8'; did you mean 'gt7'?");
  EXPECT_EQ(error_in("[[stage]]\ntype = 'gt7'\npeak_nits = 9"),
            "a.toml: line 3: peak_nits is 9, but must be a number from 250 to 10000");
  EXPECT_THAT(error_in("[[stage]]\ntype = 'exposure'\nstops = nan"), HasSubstr("must be a number"));
  EXPECT_THAT(error_in("[[stages]]\ntype = 'gt7'"), HasSubstr("did you mean 'stage'?"));
  EXPECT_THAT(error_in("[stage]\ntype = 'gt7'"), HasSubstr("double brackets"));
  EXPECT_THAT(error_in("[output]\nencoding = 'sgrb'"), HasSubstr("did you mean 'srgb'?"));
  EXPECT_THAT(error_in("version = 2"), HasSubstr("version 1, not 2"));
  EXPECT_THAT(error_in(""), HasSubstr("empty"));
}

TEST(LookFile, FilesAreRelativeToIt) {
  EXPECT_EQ(parse_look("[output]\ndither_mask = 'm.png'", "", "my looks").files(),
            Names{(Path("my looks") / "m.png").string()});
}

TEST(Look, RefusesTooManyStages) {
  EXPECT_THAT(error_of([] { look_of(Names(max_stages + 1, "srgb")); }), HasSubstr("at most 256"));
  EXPECT_NEAR(eval(look_of(Names(max_stages, "contrast")), {1, 1, 1}, Backend::cpu)[0], 1, 1e-3);
}

TEST(Look, SetsByIdAndNumbersRepeatedTypes) {
  Look look = look_of({"exposure", "exposure", "reinhard.extended", "exposure id=last stops = 1"});
  look.set_from_text("exposure-2.stops=1");
  look.set_from_text("reinhard.extended.white=2");
  EXPECT_NEAR(eval(look, {1, 1, 1})[0], 2, 1e-12);
  EXPECT_THAT(error_of([&] { look.set_from_text("lsat.stops=1"); }), HasSubstr("did you mean 'last'?"));
  EXPECT_THAT(error_of([&] { look.set_from_text("last.stops=0,5"); }), HasSubstr("decimal point"));
}

TEST(Signals, AMismatchNamesTheStageToAdd) {
  EXPECT_THAT(error_of([] { eval({"gt7", "ictcp"}, {}); }), HasSubstr("'primaries to=rec2020'"));
  EXPECT_THAT(error_of([] { eval({"srgb", "gt7"}, {}); }), HasSubstr("'linear'"));
  Look hdr = look_of({"gt7 peak_nits=1000"});
  hdr.set_from_text("output.encoding=srgb");
  EXPECT_THAT(error_of([&] { render_codes(hdr, flat_image({1, 1}, {})); }), HasSubstr("'bt2390'"));
}

TEST(Signals, AnEncodedPictureIsNotEncodedAgain) {
  const Image image = random_image({40, 40}, -8, 0);
  EXPECT_EQ(largest_difference(render_codes(look_of({"srgb"}), image), render_codes({}, image)), 0);
}

TEST(Csv, ReadsRowsAsPeopleSaveThem) {
  for (const char* text :
       {"0.5,1,-2\n", "r,g,b,note\r\n0.5,1,-2,x", "\uFEFF0.5, 1 ,-2\r", "r;g;b\n0,5;1;-2\n;;\n",
        "Run 3 of 4\n\nr\tg\tb\n5e-1\t+1\t-2\n", "# made by hand\n0.5  1 -2\n", "\"0,5\",\"1\",\"-2\"\n"}) {
    EXPECT_EQ(read_rgb_csv(text), (std::vector<float>{0.5, 1, -2})) << text;
  }
}

TEST(Csv, NamesWhatItCannotRead) {
  const auto error = [](const char* text) { return error_of([&] { read_rgb_csv(text); }); };
  EXPECT_EQ(error("1,2,3\n1,x,3"), "line 2: 'x' in column 2 is not a number");
  EXPECT_THAT(error("r,g,b\n#DIV/0!,2,3"), HasSubstr("'#DIV/0!' in column 1")) << "not a comment";
  EXPECT_THAT(error("0.1x,2,3"), HasSubstr("line 1"));
  EXPECT_THAT(error("id,R,G,B\n7,1,2,3"), HasSubstr("in that order"));
  EXPECT_THAT(error("1,2"), HasSubstr("three numbers"));
  EXPECT_THAT(error("r,g,b\n0,5,0,5,0,5"), HasSubstr("decimal point"));
  EXPECT_THAT(error("1,024;2;3"), HasSubstr("decimals or thousands"));
}

TEST(Parsers, ADamagedTextIsReadOrRefused) {
  check_property(
      [] {
        // Any other exception, or a crash, fails the property.
        error_in(damaged(two_stages));
        error_of([&] { look_of({damaged("cdl slope=[1, 2, 3] id='a b' clamp=true")}); });
        error_of([&] { RC_ASSERT(read_rgb_csv(damaged("r;g;b\n1,5;2;3\n4;5;6\n")).size() % 3 == 0U); });
      },
      1000);
}

}  // namespace
}  // namespace tonemill::test
