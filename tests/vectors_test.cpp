#include <numeric>

#include "jobs/eval.h"
#include "look/look_file.h"
#include "support.h"

namespace tonemill::test {
namespace {

/// On the error over max(1, the row's largest output). The looser ones are the float32 references' own
/// rounding.
double tolerance_of(const std::string& name) {
  if (name.starts_with("aces2")) return 2e-4;
  if (name.starts_with("gt7_hdr")) return 1e-3;
  if (name == "gt7_sdr" || name == "praxis_tonemap") return 5e-4;
  if (name.starts_with("bt2390") || name.starts_with("agx") || name == "lottes_amd") return 2e-4;
  return 1e-5;
}

/// Blender's table has too few entries to follow its own formula everywhere, so this is a limit on the whole.
void expect_blenders_codes(const std::vector<double>& out, const std::vector<Record>& rows) {
  const auto code_of = [](double light) { return 255 * eval_grey({"srgb"}, light); };
  std::vector<double> errors;
  for (std::size_t i = 0; i < out.size(); ++i) {
    const double expected = std::stod(rows[i / 3].at(std::string("out_") + "rgb"[i % 3]));
    if (i % 3 == 0) errors.push_back(0);
    errors.back() = std::max(errors.back(), std::abs(code_of(out[i]) - code_of(expected)));
  }
  std::ranges::sort(errors);
  EXPECT_LT(std::accumulate(errors.begin(), errors.end(), 0.0) / static_cast<double>(errors.size()), 1);
  EXPECT_LT(errors[(errors.size() - 1) * 95 / 100], 3);
}

void expect_rows(const std::string& name, const std::vector<Record>& rows) {
  SCOPED_TRACE(name);
  const Look look = read_look_file(source_path("tests/vectors") / (name + ".toml"));
  std::vector<float> in;
  for (const Record& row : rows) {
    for (const char* channel : {"r", "g", "b"}) in.push_back(std::stof(row.at(channel)));
  }
  on_every_backend([&](Backend backend) {
    const std::vector<double> out = evaluate_colours(look, in, files_on(backend));
    if (name == "agx_blender") return expect_blenders_codes(out, rows);
    for (std::size_t i = 0; i < in.size(); i += 3) {
      const Record& row = rows[i / 3];
      const Triple expected{std::stod(row.at("out_r")), std::stod(row.at("out_g")),
                            std::stod(row.at("out_b"))};
      const double scale = std::max({1.0, expected[0], expected[1], expected[2]});
      ASSERT_THAT((Triple{out[i], out[i + 1], out[i + 2]}), is_near(expected, scale * tolerance_of(name)))
          << "row " << i / 3;
      // An absolute limit says little about dark greys.
      if (in[i] == in[i + 1] && in[i] == in[i + 2]) {
        ASSERT_NEAR(out[i], expected[0], 1e-3 * expected[0] + 1e-9) << "row " << i / 3;
      }
    }
  });
}

std::map<std::string, std::vector<Record>> rows_by_look() {
  std::map<std::string, std::vector<Record>> rows;
  for (const Record& row : read_records(source_path("tests/vectors/rows.csv")))
    rows[row.at("look")].push_back(row);
  return rows;
}

TEST(Vectors, TheCommittedRowsMatch) {
  const auto all = rows_by_look();
  EXPECT_EQ(all.size(), 30);
  for (const auto& [name, rows] : all) expect_rows(name, rows);
}

TEST(Vectors, EveryRowMatches) {
  SKIP_WITHOUT_SHARED();
  expect_rows("tony_mc_mapface", read_records(shared_path("vectors/tony_mc_mapface.csv")));
  for (const auto& [name, rows] : rows_by_look())
    expect_rows(name, read_records(shared_path("vectors") / (name + ".csv")));
}

}  // namespace
}  // namespace tonemill::test
