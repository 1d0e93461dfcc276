#include <cmath>

#include "look/look_file.h"
#include "support.h"

namespace tonemill::test {
namespace {

// A look that a release saved opens in every later one, and gives the same values. Never change these files.

Image ramps() {
  return image_of({24, 16}, [](int x, int y) {
    const auto channel = [&](int c) { return std::exp2((x * (c + 2) + y * (5 - c)) % 13 * 0.75 - 7); };
    return Triple{channel(0), channel(1), channel(2)};
  });
}

/// The step in CHANGELOG.md that gives the earlier result of the one formula that has been mended.
Look with_earlier_sharpening(Look look) {
  for (Step& step : look.steps) {
    const std::string& type = step.stage->type;
    if (type == "corona.blur" || type == "corona.sharpen") step.args.set("highlights", 0.0);
    if (type == "corona.sharpen") step.args.set("amount", std::pow(step.args.number("amount"), 1.76));
  }
  return look;
}

TEST(StoredLooks, OfFormatOneGiveTheirValuesAndSurviveBeingSavedAgain) {
  const Path folder = source_path("tests/data/looks-1");
  const Scene scene{image_file_of("test", ramps(), {})};
  const std::vector<Record> rows = read_records(folder / "values.csv");
  ASSERT_GT(rows.size(), 100);
  for (const Record& row : rows) {
    SCOPED_TRACE(row.at("look"));
    const Look opened = read_look_file(folder / (row.at("look") + ".toml"));
    for (const Look& look : {opened, parse_look(look_as_text(opened, folder), "saved again", folder)}) {
      const Pipeline pipeline(with_earlier_sharpening(look), scene.description(), {Target()});
      const Image result = Image::planar(pipeline.planned().plan.result().extent, 3);
      pipeline.render(scene, sink_into(result));
      const Triple expected{std::stod(row.at("r")), std::stod(row.at("g")), std::stod(row.at("b"))};
      EXPECT_THAT(pixel(result, std::stoi(row.at("x")), std::stoi(row.at("y"))),
                  is_near(expected, 1e-5 * std::max(1.0, std::ranges::max(expected))));
    }
  }
}

}  // namespace
}  // namespace tonemill::test
