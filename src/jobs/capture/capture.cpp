#include "jobs/capture/capture.h"

#include <algorithm>
#include <cmath>

#include "colour/apply_lut.h"
#include "drawing/plot.h"
#include "engine/output_files.h"
#include "formats/lut/captures.h"
#include "formats/lut/cube.h"
#include "graph/functions.h"
#include "jobs/capture/fit.h"
#include "jobs/capture/tables.h"
#include "look/look_file.h"

namespace tonemill {
namespace {

constexpr double hopeless_mean_codes = 6;
constexpr std::size_t max_captures = 16;

/// One result, with the forms that may explain it.
class Measured {
 public:
  Measured(std::string name, const ChartResult& result, Response known)
      : name(std::move(name)), response(std::move(known)) {
    const auto comparable = [&](const Image& stored) {
      return compute(stored, [&](const Value& c) { return response.comparable(c); });
    };
    const Patches& stored = result.patches;
    codes = {comparable(stored.greys), comparable(stored.lattice), comparable(stored.tuning),
             comparable(stored.testing)};
    const Patches values = table_values(response, codes);
    curves = table_candidate(response, measured_curves(values.greys), "a curve for each channel");
    cubes_ = cube_candidates(response, values);
    cube = best_of(cubes_);
    cube_error_ = tuning_error(cube);
    if (cube_error_.mean < hopeless_mean_codes) return;
    fail(
        "{}: no function of colour explains it, by {:.0f} codes on average: it is not of this chart, or is "
        "shifted, or the program "
        "used bloom, a vignette or local contrast",
        this->name, cube_error_.mean);
  }

  /// As well as the cube does, or as well as rounding allows, and on the lattice's vivid colours too.
  [[nodiscard]] bool is_explained_by(const Candidate& candidate) const {
    const Spread error = tuning_error(candidate);
    const double allowed = std::max(1.1 * cube_error_.percentile_99, 0.6);
    return error.mean <= std::max(1.1 * cube_error_.mean, 0.2) && error.percentile_99 <= allowed &&
           response.error(candidate, chart_colours().lattice, codes.lattice).percentile_99 <= allowed + 1.5;
  }

  /// One that holds what `table_values` gives, as tables that are blended or chained must.
  [[nodiscard]] Candidate plain_table() const {
    if (is_explained_by(curves)) return curves;
    std::vector<Candidate> plain = cubes_;
    std::erase_if(plain, [&](const Candidate& each) {
      return each.table->usual_settings != curves.table->usual_settings;
    });
    return best_of(plain);
  }

  [[nodiscard]] Candidate simplest() const {
    const std::optional<Candidate> stage =
        fit_stage(response, codes, [&](const Candidate& each) { return is_explained_by(each); });
    if (stage) return *stage;
    if (is_explained_by(curves)) return curves;
    for (const Names& sides : {Names{"before"}, Names{"after"}, Names{"before", "after"}}) {
      if (Candidate candidate = with_matrices(sides); is_explained_by(candidate)) return candidate;
    }
    return cube;
  }

  [[nodiscard]] std::string test(const Candidate& candidate) const {
    return response.error(candidate, chart_colours().testing, codes.testing).describe();
  }

  std::string name;
  Response response;
  Patches codes;
  Candidate curves, cube;

 private:
  [[nodiscard]] Spread tuning_error(const Candidate& candidate) const {
    return response.error(candidate, chart_colours().tuning, codes.tuning);
  }

  [[nodiscard]] Candidate best_of(const std::vector<Candidate>& candidates) const {
    std::vector<double> errors(candidates.size());
    std::ranges::transform(candidates, errors.begin(), [&](const Candidate& each) {
      const Spread error = tuning_error(each);
      return error.mean + error.percentile_99 / 10;
    });
    return candidates[std::ranges::min_element(errors) - errors.begin()];
  }

  [[nodiscard]] Candidate with_matrices(const Names& sides) const {
    Candidate candidate = curves;
    candidate.form += ", with a matrix " + join(sides, " and ");
    std::vector<Step>& steps = candidate.look.steps;
    Names entries;
    for (const std::string& side : sides) {
      candidate.look.add("matrix", {}, side);
      if (side == "before") std::rotate(steps.begin(), steps.end() - 1, steps.end());
      for (int i = 0; i < 9; ++i) entries.push_back(fmt::format("{}.matrix[{}]", side, i));
    }
    fit_parameters(candidate, entries, response, chart_colours().tuning, codes.tuning);
    return candidate;
  }

  std::vector<Candidate> cubes_;
  Spread cube_error_;
};

/// Gives the codes that the program's neutral settings do.
Lut baseline_table(const std::string& name, const ChartResult& result, Names& report) {
  const Measured neutral(name, result, {result.signal, result.holds_light});
  const Candidate table = neutral.plain_table();
  report.push_back(fmt::format("the baseline, as {}: {}", table.form, neutral.test(table)));
  if (neutral.is_explained_by(neutral.curves)) return measured_curves(neutral.codes.greys);
  return result.holds_light ? measured_cube(neutral.codes.lattice, neutral.codes.greys, {true})
                            : *table.table;
}

Image plot_fit(const std::vector<Measured>& all, const std::vector<Candidate>& fits) {
  const Patches& chart = chart_colours();
  const auto points = [](const Image& colours, const Image& values, int first, int step) {
    std::vector<Canvas::Point> result;
    for (int x = first; x < colours.extent.width; x += step)
      result.push_back({std::log2(colours.get(x, 0, 1) / mid_grey), 255 * values.get(x, 0, 1)});
    return result;
  };
  const double top = std::max(255.0, 255 * all.back().codes.greys.get(chart.greys.extent.width - 1, 0, 1));
  Plot plot({"Stops from mid grey, 0.18", {-11, 16}}, {"8-bit codes", {0, top}});
  for (std::size_t i = 0; i < all.size(); ++i) {
    plot.add(Path(all[i].name).filename().string() + ", grey", points(chart.greys, all[i].codes.greys, 1, 4),
             true);
    plot.add(all.size() == 1 ? "the captured look" : "",
             points(chart.greys, all[i].response.predict(fits[i], chart.greys), 1, 1));
  }
  const Image errors =
      compute({all[0].response.predict(fits[0], chart.testing), all[0].codes.testing},
              [](const std::vector<Value>& c) { return rgb(10, 10, 10) * largest(abs(c[0] - c[1])); });
  if (all.size() == 1)
    plot.add("ten times the error on unused colours", points(chart.testing, errors, 0, 1), true);
  return plot.image();
}

/// Between two captures, as the `captured` stage blends them, against a third that lies between.
std::string test_between(const Measured& middle, const std::array<const Candidate*, 2>& sides, double share) {
  const Image& colours = chart_colours().testing;
  const Image light = compute(colours, [&](const Value& c) {
    const Value u = capture_space().encode(c);
    const Value blend = mix(apply_lut(*sides[0]->table, u), apply_lut(*sides[1]->table, u), share);
    return middle.response.is_operator() ? middle.response.of_light(capture_space().decode(blend))
                                         : saturate(blend);
  });
  return difference_between(light, middle.codes.testing, {.transfer = Transfer::srgb}, 255).codes.describe();
}

void check_job(const CaptureJob& job) {
  if (lower_case(job.output.extension().string()) != ".toml") wrong_call("the look is written as a .toml");
  if (job.results.size() == 1 && job.values.empty()) return;
  if (job.results.size() < 2 || job.results.size() > max_captures || job.values.size() != job.results.size())
    wrong_call({"give the numbers with", {"values"}}, "a slider takes 2 to {} results, and a number for each",
               max_captures);
  const auto is_legal = [](double value) { return std::abs(value) <= max_captured_value; };
  if (!std::ranges::all_of(job.values, is_legal) ||
      std::ranges::adjacent_find(job.values, std::greater_equal()) != job.values.end())
    wrong_option({"values"},
                 fmt::format("they must rise from each result to the next, within ±{}", max_captured_value));
}

std::vector<Measured> read_results(const CaptureJob& job, Names& report) {
  check_chart(job.chart);
  std::optional<ChartResult> neutral;
  if (job.baseline) neutral = read_chart_result(*job.baseline, job.space);
  const std::optional<Lut> baseline =
      neutral ? std::optional(baseline_table(*job.baseline, *neutral, report)) : std::nullopt;
  std::vector<Measured> all;
  for (const std::string& name : job.results) {
    const ChartResult result = read_chart_result(name, job.space);
    const Signal& first = neutral ? neutral->signal : (all.empty() ? result.signal : all[0].response.signal);
    if (result.signal.describe() != first.describe())
      fail("{}: it holds {}, but the others {}", name, result.signal.describe(), first.describe());
    all.emplace_back(name, result, Response{result.signal, result.holds_light, baseline});
  }
  return all;
}

/// Returns the text of their tables.
std::string make_slider(const CaptureJob& job, const std::vector<Measured>& all, std::vector<Candidate>& fits,
                        Names& report) {
  std::string text;
  for (std::size_t i = 0; i < all.size(); ++i) {
    fits.push_back(all[i].plain_table());
    text += captured_table_text(job.values[i], *fits[i].table);
    report.push_back(fmt::format("at {}, {}: {}", job.values[i], fits[i].form, all[i].test(fits[i])));
  }
  for (std::size_t i = 1; i + 1 < all.size(); ++i) {
    const double share = (job.values[i] - job.values[i - 1]) / (job.values[i + 1] - job.values[i - 1]);
    report.push_back(fmt::format("at {}, blended from its neighbours alone: {}", job.values[i],
                                 test_between(all[i], {&fits[i - 1], &fits[i + 1]}, share)));
  }
  return text;
}

}  // namespace

Names capture(const CaptureJob& job) {
  check_job(job);
  const bool is_slider = !job.values.empty();
  const Path table_path = Path(job.output).replace_extension(is_slider ? ".captures" : ".captured.cube");
  const Path plot_path = Path(job.output).replace_extension(".fit.png");
  const InputFiles files;
  files.admit(job.chart);
  if (job.baseline) files.admit(*job.baseline);
  for (const std::string& result : job.results) files.admit(result);
  const OutputFiles outputs(files, job.overwrite);
  for (const Path& path : {job.output, table_path, plot_path}) outputs.check(path, Naming::guarded);

  Names report{fmt::format("errors in 8-bit codes, on {} colours that no fit used",
                           chart_colours().testing.extent.width)};
  const std::vector<Measured> all = read_results(job, report);

  std::vector<Candidate> fits;
  std::string table;
  if (is_slider) {
    table = make_slider(job, all, fits, report);
  } else {
    const Candidate& fit = fits.emplace_back(all[0].simplest());
    if (fit.table) table = shaped_cube_text(*fit.table);
    report.push_back(fmt::format("{}: {}", fit.form, all[0].test(fit)));
  }

  Look look = fits[0].look;
  look.description = "Captured from " + printable(Path(job.results[0]).filename().string());
  if (is_slider) {
    look.steps.clear();
    look.add("captured").args.set("value", job.values[0]);
  }
  if (!table.empty()) look.step(is_slider ? "captured" : "lut").args.set("file", table_path.string());
  const auto look_file = outputs.create_text(job.output, look_as_text(look, job.output.parent_path()));
  if (!table.empty()) outputs.write_text(table_path, table);
  outputs.commit(*look_file, Naming::guarded);
  outputs.write_picture(plot_path, Naming::guarded, plot_fit(all, fits), Canvas::signal, 8);
  report.push_back(fmt::format("wrote {}{} and {}", job.output.string(),
                               table.empty() ? "" : ", " + table_path.string(), plot_path.string()));
  return report;
}

}  // namespace tonemill
