#include "support.h"

#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <regex>

#include "backends/vulkan/gpu.h"
#include "core/simd.h"
#include "jobs/eval.h"
#include "look/look_file.h"

namespace tonemill::test {
namespace {

void set_variable(const char* name, const std::string& value) {
#ifdef _WIN32
  _putenv_s(name, value.c_str());
#else
  setenv(name, value.c_str(), 1);
#endif
}

bool is_set(const char* variable) { return std::getenv(variable) != nullptr; }

// Unless the environment says otherwise, as on a machine that lacks the layers.
const bool validation_is_on =
    !is_set("TONEMILL_TESTS_UNVALIDATED") && (set_variable("TONEMILL_VULKAN_VALIDATION", "1"), true);

/// So that one expectation serves both systems. JSON doubles its backslashes.
[[maybe_unused]] std::string with_slashes_for_backslashes(const std::string& text) {
  return std::regex_replace(text, std::regex(R"(\\\\?)"), "/");
}

Image render_as(Sample sample, const Look& look, const Image& image, Backend backend, const Target& target) {
  const Pipeline pipeline(look, {image.extent}, {target}, files_on(backend));
  Image result = Image::interleaved(pipeline.planned().plan.result().extent, 3, sample);
  pipeline.render({image_file_of("test", image, {})}, sink_into(result));
  return result;
}

}  // namespace

Path source_path(const Path& relative) { return TONEMILL_SOURCE_DIR / relative; }
Path shared_path(const Path& relative) { return source_path("../shared") / relative; }

std::vector<Record> read_records(const Path& path) {
  const std::string text = read_file(path, 16);
  std::vector<std::string_view> lines = words(text, "\r\n");
  std::erase_if(lines, [](std::string_view line) { return line.starts_with('#'); });
  const auto header = split(lines.at(0), ",");
  std::vector<Record> records(lines.size() - 1);
  for (std::size_t row = 0; row < records.size(); ++row) {
    const auto cells = split(lines[row + 1], ",");
    for (std::size_t i = 0; i < header.size(); ++i) records[row].emplace(header[i], cells.at(i));
  }
  return records;
}

Look look_of(const Names& stages) {
  Look look;
  for (const std::string& stage : stages) look.add_from_text(stage, {});
  return look;
}

Look read_look_file(const Path& path) {
  return parse_look(read_file(path, 1), path.string(), path.parent_path());
}

InputFiles files_on(Backend backend) {
  return InputFiles(Session({backend_names().at(static_cast<std::size_t>(backend))}));
}

Triple eval(const Look& look, const Triple& colour, Backend backend) {
  const std::vector<double> out =
      evaluate_colours(look, std::vector<float>(colour.begin(), colour.end()), files_on(backend));
  return {out[0], out[1], out[2]};
}

Triple eval(std::initializer_list<std::string> stages, const Triple& colour) {
  return eval(look_of(stages), colour);
}
double eval_grey(std::initializer_list<std::string> stages, double grey) {
  return eval(stages, {grey, grey, grey})[1];
}

void on_every_backend(const std::function<void(Backend)>& test) {
  {
    SCOPED_TRACE("reference");
    test(Backend::reference);
  }
  for (const std::string& target : simd_targets()) {
    SCOPED_TRACE(target);
    use_simd_target(target);
    test(Backend::cpu);
  }
  use_simd_target(simd_targets()[0]);
  if (is_set("TONEMILL_TESTS_WITHOUT_GPU")) return;
  SCOPED_TRACE("gpu");
  test(Backend::gpu);
  EXPECT_EQ(gpu_times().validation_messages, 0);
}

Image image_of(Extent extent, const std::function<Triple(int, int)>& colour) {
  Image image = Image::interleaved(extent, 3, Sample::f32);
  for (int y = 0; y < extent.height; ++y) {
    for (int x = 0; x < extent.width; ++x) {
      const Triple value = colour(x, y);
      for (int c = 0; c < 3; ++c) image.set(x, y, c, value[c]);
    }
  }
  return image;
}

Image flat_image(Extent extent, const Triple& colour) {
  return image_of(extent, [&](int, int) { return colour; });
}

Image impulse(Extent extent, int at_x, int at_y) {
  return image_of(extent, [=](int x, int y) { return x == at_x && y == at_y ? Triple{1, 1, 1} : Triple{}; });
}

Image random_image(Extent extent, double low_stops, double high_stops) {
  std::mt19937 random(7);
  const auto light = [&] { return std::exp2(std::uniform_real_distribution(low_stops, high_stops)(random)); };
  return image_of(extent, [&](int, int) { return Triple{light(), light(), light()}; });
}

Image render_values(const Look& look, const Image& image, Backend backend, const Target& target) {
  return render_as(Sample::f64, look, image, backend, target);
}

Image render_codes(const Look& look, const Image& image, Backend backend) {
  return render_as(Sample::u8, look, image, backend, codes_of(8));
}

Image read_image(const Path& path) { return open_image(path).stored->read_all(); }

Triple pixel(const Image& image, int x, int y) {
  return {image.get(x, y, 0), image.get(x, y, 1), image.get(x, y, 2)};
}

double largest_difference(const Image& a, const Image& b) {
  if (a.extent != b.extent) return INFINITY;
  double largest = 0;
  for (int y = 0; y < a.extent.height; ++y) {
    for (int x = 0; x < a.extent.width; ++x) {
      for (int c = 0; c < std::min(a.channel_count, b.channel_count); ++c) {
        const double difference = std::abs(a.get(x, y, c) - b.get(x, y, c));
        largest = std::isnan(difference) ? INFINITY : std::max(largest, difference);
      }
    }
  }
  return largest;
}

double mean_of(const Image& image, int channel) {
  double sum = 0;
  for (int y = 0; y < image.extent.height; ++y) {
    for (int x = 0; x < image.extent.width; ++x) sum += image.get(x, y, channel);
  }
  return sum / image.extent.width / image.extent.height;
}

testing::Matcher<Triple> is_near(const Triple& expected, double tolerance) {
  return testing::Pointwise(testing::DoubleNear(tolerance), expected);
}

testing::Matcher<std::string> has_match(const std::string& regex) {
  const auto matches = [compiled = std::regex(regex)](const std::string& text) {
    return std::regex_search(text, compiled);
  };
  return testing::ResultOf("has a match for " + regex, matches, true);
}

std::string error_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

std::string damaged(std::string bytes) {
  const auto place = [&] { return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, bytes.size())); };
  if (*rc::gen::element(true, false, false, false)) return bytes.substr(0, place());
  for (int edits = *rc::gen::element(1, 2, 4); edits > 0; --edits) {
    bytes[place()] = *rc::gen::elementOf(std::string("\1\x7F\x80\xFF\"'=[],;. \n#-9e<") + '\0');
  }
  return bytes;
}

void check_property(const std::function<void()>& property, int runs) {
  if (!is_set("RC_PARAMS")) set_variable("RC_PARAMS", "seed=2026");
  rc::detail::TestParams params = rc::detail::configuration().testParams;
  params.maxSuccess = runs;
  rc::detail::TestListenerAdapter quiet;
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), params, quiet);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

InFolder::InFolder()
    : before_(std::filesystem::current_path()),
      folder_(std::filesystem::temp_directory_path() /
              fmt::format("tonemill-test-{:x}", std::random_device()())) {
  create_directories(folder_ / "work");
  current_path(folder_ / "work");
}

InFolder::~InFolder() {
  current_path(before_);
  std::error_code still_open;
  remove_all(folder_, still_open);
}

#ifdef _WIN32
Outcome InFolder::shell(const std::string& /*command*/, const std::string& /*input*/) {
  static constexpr const char* why = "skipped: it needs sh, so tests/windows.sh runs it from Linux";
  [] { GTEST_SKIP() << why; }();
  throw testing::AssertionException(
      {testing::TestPartResult::kSkip, nullptr, -1, why});  // Which only ends the test.
}
#else
Outcome InFolder::shell(const std::string& command, const std::string& input) {
  const char* under_wine = std::getenv("TONEMILL_TESTS_WINDOWS_PROGRAM");
  write_file("../in", input);
  set_variable("PROGRAM", under_wine != nullptr ? under_wine : TONEMILL_PROGRAM);
  set_variable("CORPUS", shared_path("corpus"));
  const std::string script =
      fmt::format(R"(tonemill() {{ "$PROGRAM" "$@"; }}; ({}) <../in >../out 2>../err)", command);
  const int status = std::system(script.c_str());
  Outcome outcome{WEXITSTATUS(status), read_file("../out", 64), read_file("../err", 64)};
  if (under_wine == nullptr) return outcome;
  return {outcome.status, with_slashes_for_backslashes(outcome.out),
          with_slashes_for_backslashes(outcome.err)};
}
#endif

Names InFolder::files_here() {
  Names names;
  for (const auto& entry : std::filesystem::directory_iterator("."))
    names.push_back(entry.path().filename().string());
  std::erase(names, ".tonemill-done");  // Where files can have no mark.
  std::ranges::sort(names);
  return names;
}

void expect_refusal(const Outcome& outcome, int status, const std::string& cause) {
  EXPECT_EQ(outcome.status, status) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr(cause));
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  EXPECT_EQ(outcome.out, "");
}

}  // namespace tonemill::test
