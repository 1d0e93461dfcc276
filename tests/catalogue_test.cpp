#include <rapidcheck.h>

#include "core/parallel.h"
#include "jobs/describe.h"
#include "look/look_file.h"
#include "stages/catalogue.h"
#include "support.h"

namespace tonemill::test {
namespace {

// Every stage and every built-in look inherits these.

struct Subject {
  std::string name;
  std::function<Look()> look;
};

std::ostream& operator<<(std::ostream& out, const Subject& subject) { return out << subject.name; }

Look look_with(const Stage& stage) {
  Look look = look_of({stage.type});
  if (stage.type == "ictcp") look.add("linear");  // It has no codes of its own.
  if (stage.type.ends_with("lut")) look.steps[0].args.set("file", source_path("examples/warm.cube").string());
  if (stage.type == "captured")
    look.steps[0].args.set("file", source_path("tests/data/slider.captures").string());
  if (stage.type == "ocio") look.steps[0].args.set("config", source_path("tests/data/config.ocio").string());
  if (stage.type == "add") look = look_of({"exposure", "add from=exposure"});
  return look;
}

std::vector<Subject> subjects() {
  std::vector<Subject> all;
  for (const Stage& stage : catalogue())
    all.push_back({"stage " + stage.type, [&stage] { return look_with(stage); }});
  for (const std::string& name : built_in_look_names())
    all.push_back({"look " + name, [name] { return built_in_look(name); }});
  return all;
}

/// Every combination of these in the three channels.
Image awkward_image() {
  const std::array<double, 12> values{0, 1e-42, 1e-20, -1e-6, -1, 0.18, 1, 65504, 3e38, -3e38, INFINITY, NAN};
  return image_of({144, 12}, [&](int x, int y) { return Triple{values[x % 12], values[x / 12], values[y]}; });
}

bool is_finite(const Image& image) { return largest_difference(image, image) == 0; }

class Catalogue : public testing::TestWithParam<Subject> {};

TEST_P(Catalogue, IsFiniteForAnyInput) {
  on_every_backend([](Backend backend) {
    EXPECT_TRUE(is_finite(render_values(GetParam().look(), awkward_image(), backend)));
    EXPECT_TRUE(
        is_finite(render_values(GetParam().look(), awkward_image(), backend, {PlanOutput::Form::codes, 8})));
  });
}

TEST_P(Catalogue, EveryBackEndIsWithinOneCodeOfTheReference) {
  const Image noise = random_image({131, 70}, -12, 6);
  const Image image = image_of(noise.extent, [&](int x, int y) {
    const Triple c = pixel(noise, x, y);
    return Triple{y % 7 == 0 ? -0.01 * c[0] : c[0], y % 5 == 0 ? 0 : c[1], y % 3 == 0 ? c[1] : c[2]};
  });
  const Image expected = render_codes(GetParam().look(), image, Backend::reference);
  on_every_backend([&](Backend backend) {
    EXPECT_LE(255 * largest_difference(render_codes(GetParam().look(), image, backend), expected), 1 + 1e-9);
  });
}

TEST_P(Catalogue, ThreadsChangeNothing) {
  const Image image = random_image({97, 150}, -8, 4);
  const auto render_with = [&](int threads) {
    limit_threads(threads);
    return render_values(GetParam().look(), image, Backend::cpu, {PlanOutput::Form::codes, 8});
  };
  const Image alone = render_with(1);
  EXPECT_EQ(largest_difference(alone, render_with(0)), 0);
}

INSTANTIATE_TEST_SUITE_P(All, Catalogue, testing::ValuesIn(subjects()));

Setting any_setting(const Parameter& parameter) {
  const auto any_number = [&] {
    const int step = *rc::gen::resize(100, rc::gen::inRange(-20, 120));  // Often at an end of the range.
    const Range range = *rc::gen::element(parameter.legal, parameter.slider);
    return std::lerp(range.low, range.high, std::clamp(step, 0, 100) / 100.0);
  };
  switch (parameter.kind) {
  case Parameter::Kind::number: return any_number();
  case Parameter::Kind::integer: return std::round(any_number());
  case Parameter::Kind::flag: return *rc::gen::element(false, true);
  case Parameter::Kind::choice: return *rc::gen::elementOf(parameter.choices);
  case Parameter::Kind::numbers: {
    Numbers numbers = std::get<Numbers>(parameter.initial);
    std::ranges::generate(numbers, any_number);
    return numbers;
  }
  default: return parameter.initial;
  }
}

TEST(Stages, AreFiniteOrRefusedWithAnyLegalParameters) {
  const Image image = awkward_image();
  for (const Stage& stage : catalogue()) {
    SCOPED_TRACE(stage.type);
    check_property(
        [&] {
          Look look = look_with(stage);
          for (const Parameter& parameter : stage.parameters) {
            if (*rc::gen::element(true, true, false))
              look.step(stage.type).args.set(parameter.name, any_setting(parameter));
          }
          error_of([&] { RC_ASSERT(is_finite(render_values(look, image))); });
        },
        40);
  }
}

TEST(Stages, AreFullyDeclared) {
  for (const Stage& stage : catalogue()) {
    SCOPED_TRACE(stage.type);
    EXPECT_THAT(stage.summary, testing::EndsWith("."));
    EXPECT_FALSE(stage.source.empty());
    for (const Parameter& parameter : stage.parameters) {
      EXPECT_EQ(parameter.checked(parameter.initial), parameter.initial);
      EXPECT_THAT(parameter.help, testing::EndsWith("."));
      EXPECT_TRUE(parameter.slider.low >= parameter.legal.low &&
                  parameter.slider.high <= parameter.legal.high)
          << parameter.name;
    }
  }
}

TEST(Stages, TheReferencePageIsCurrent) {
  EXPECT_TRUE(read_file(source_path("docs/stages.md"), 1) == stage_reference_page()) << "run ./dev docs";
}

}  // namespace
}  // namespace tonemill::test
