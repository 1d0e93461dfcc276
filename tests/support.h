#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <random>

#include "backends/renderer.h"
#include "core/files.h"
#include "engine/pipeline.h"
#include "graph/evaluate.h"

namespace tonemill::test {

using testing::HasSubstr;
using testing::Not;

Path source_path(const Path& relative);
/// In the reference material beside the checkout, which users do not have.
Path shared_path(const Path& relative);

#define SKIP_WITHOUT_SHARED() \
  if (!exists(shared_path("corpus"))) GTEST_SKIP() << "skipped: ../shared is not there"

/// A CSV file with a header and no commas in the cells that matter. Lines that start with # are skipped.
using Record = std::map<std::string, std::string>;
std::vector<Record> read_records(const Path& path);

/// Each stage as `--stage` takes it.
Look look_of(const Names& stages);
Look read_look_file(const Path& path);
Triple eval(const Look& look, const Triple& colour, Backend backend = Backend::reference);
Triple eval(std::initializer_list<std::string> stages, const Triple& colour);
double eval_grey(std::initializer_list<std::string> stages, double grey);

/// Calls `test` with the reference, then with the cpu back end on each SIMD target, then with the GPU.
void on_every_backend(const std::function<void(Backend)>& test);

Image image_of(Extent extent, const std::function<Triple(int x, int y)>& colour);
Image flat_image(Extent extent, const Triple& colour);
/// Black, but for one white pixel.
Image impulse(Extent extent, int at_x, int at_y);
/// Seeded, with channels spread evenly in stops.
Image random_image(Extent extent, double low_stops, double high_stops);

inline Target codes_of(int depth_bits) { return {Target::Form::codes, depth_bits}; }
InputFiles files_on(Backend backend);
/// In doubles, from 0 to 1 for codes.
Image render_values(const Look& look, const Image& image, Backend backend = Backend::cpu,
                    const Target& target = {});
/// 8-bit.
Image render_codes(const Look& look, const Image& image, Backend backend = Backend::cpu);

/// As stored.
Image read_image(const Path& path);
Triple pixel(const Image& image, int x, int y);
/// NaN counts as an endless difference.
double largest_difference(const Image& a, const Image& b);
double mean_of(const Image& image, int channel);

testing::Matcher<Triple> is_near(const Triple& expected, double tolerance);
/// By ECMAScript's rules on every system, which GoogleTest's own matcher has not.
testing::Matcher<std::string> has_match(const std::string& regex);
/// The message of the `Error` that `work` throws, or "no error".
std::string error_of(const std::function<void()>& work);

/// For use in a property: cut short, or with a few bytes changed.
std::string damaged(std::string bytes);

/// A RapidCheck property, with a fixed seed.
void check_property(const std::function<void()>& property, int runs = 200);

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

/// Runs each test in an empty folder of its own.
class InFolder : public testing::Test {
 protected:
  InFolder();
  ~InFolder() override;

  /// A shell command in which `tonemill` is the built program.
  static Outcome shell(const std::string& command, const std::string& input = "");
  static Names files_here();

 private:
  Path before_;
  Path folder_;
};

/// Checks the status, and that standard error is one line that holds `cause`.
void expect_refusal(const Outcome& outcome, int status, const std::string& cause);

}  // namespace tonemill::test
