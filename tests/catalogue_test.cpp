#include "stages/catalogue.h"
#include "analysis/accuracy.h"
#include "core/parallel.h"
#include "jobs/describe.h"
#include "look/look_file.h"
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
  if (stage.type == "formula") look.set_from_text("formula.rgb=k = slider(0.5); x / (k + largest(abs(x)))");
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

/// Eighteen stops of noise, with some channels negative, zero or equal.
Image colourful_image(Extent extent) {
  const Image noise = random_image(extent, -12, 6);
  return image_of(extent, [&](int x, int y) {
    const Triple c = pixel(noise, x, y);
    return Triple{y % 7 == 0 ? -0.01 * c[0] : c[0], y % 5 == 0 ? 0 : c[1], y % 3 == 0 ? c[1] : c[2]};
  });
}

/// PQ has codes for a millionth of a neighbouring channel, which is past a float's digits and the eye.
void expect_no_visible_difference(const Look& look, const Image& image, const Signal& signal) {
  const Target encoded{Target::Form::encoded};
  const Image expected = render_values(look, image, Backend::reference, encoded);
  on_every_backend([&](Backend backend) {
    EXPECT_LT(difference_between(render_values(look, image, backend, encoded), expected, signal, 1023)
                  .delta_e.worst,
              0.5);
  });
}

void expect_back_ends_agree(const Look& look, const Image& image) {
  const Signal signal = Pipeline(look, {image.extent}, {codes_of(8)}).result().signal;
  if (signal.transfer == Transfer::pq) return expect_no_visible_difference(look, image, signal);
  const Image expected = render_codes(look, image, Backend::reference);
  on_every_backend([&](Backend backend) {
    EXPECT_LE(255 * largest_difference(render_codes(look, image, backend), expected), 1 + 1e-9);
  });
}

class Catalogue : public testing::TestWithParam<Subject> {};

TEST_P(Catalogue, IsFiniteForAnyInput) {
  on_every_backend([](Backend backend) {
    EXPECT_TRUE(is_finite(render_values(GetParam().look(), awkward_image(), backend)));
    EXPECT_TRUE(is_finite(render_values(GetParam().look(), awkward_image(), backend, codes_of(8))));
  });
}

TEST_P(Catalogue, EveryBackEndIsWithinOneCodeOfTheReference) {
  expect_back_ends_agree(GetParam().look(), colourful_image({131, 70}));
}

TEST_P(Catalogue, ThreadsChangeNothing) {
  const Image image = random_image({97, 150}, -8, 4);
  const auto render = [&] { return render_values(GetParam().look(), image, Backend::cpu, codes_of(8)); };
  Image alone;
  Threads(1).run([&] { alone = render(); });
  EXPECT_EQ(largest_difference(alone, render()), 0);
}

INSTANTIATE_TEST_SUITE_P(All, Catalogue, testing::ValuesIn(subjects()));

/// Seeded. A number is often at an end of its range.
class RandomSettings {
 public:
  RandomSettings(unsigned seed, Range Parameter::*range) : random_(seed), range_(range) {}

  /// Two in three of its parameters are changed.
  Look look_with_some(const Stage& stage) {
    Look look = look_with(stage);
    for (const Parameter& parameter : stage.parameters) {
      if (below(3) > 0 && parameter.kind < Parameter::Kind::text)
        look.step(stage.type).args.set(parameter.name, setting_for(parameter));
    }
    return look;
  }

  Setting setting_for(const Parameter& parameter) {
    const auto number = [&] {
      return std::lerp((parameter.*range_).low, (parameter.*range_).high,
                       std::clamp(below(140) - 20, 0, 100) / 100.0);
    };
    switch (parameter.kind) {
    case Parameter::Kind::number: return number();
    case Parameter::Kind::integer: return std::round(number());
    case Parameter::Kind::flag: return below(2) == 1;
    case Parameter::Kind::choice: return parameter.choices[below(static_cast<int>(parameter.choices.size()))];
    case Parameter::Kind::points:
      return Numbers{0, below(20) / 100.0, 0.2 + below(60) / 100.0, 0.2 + below(60) / 100.0, 1, 1};
    default: break;
    }
    Numbers numbers = std::get<Numbers>(parameter.initial);
    std::ranges::generate(numbers, number);
    return numbers;
  }

 private:
  int below(int end) { return static_cast<int>(random_() % end); }

  std::mt19937 random_;
  Range Parameter::*range_;
};

constexpr const char* contradictions =
    "^exposure: give only one of|^fromsoft.curve: mode . has no "
    "known formula|"
    "^lottes.*without a pole|^ocio: no table holds the view|^resolve: .* does not divide";

/// Whether a look can be planned. The only refusals allowed are of values that contradict each other.
bool is_accepted(const Look& look, Extent extent) {
  const std::string error = error_of([&] { std::ignore = Pipeline(look, {extent}, {codes_of(8)}); });
  if (error == "no error") return true;
  EXPECT_THAT(error, has_match(contradictions));
  return false;
}

class EachStage : public testing::TestWithParam<std::string> {
 protected:
  /// Runs `test` on `count` looks that hold the stage at random settings.
  static void at_random(int count, Range Parameter::*range, Extent extent,
                        const std::function<void(const Look&)>& test) {
    const Stage& stage = stage_of_type(GetParam());
    RandomSettings random(2026, range);
    for (int tries = 0; count > 0; ++tries) {
      ASSERT_LT(tries, 2000) << "next to every setting is refused";
      Look look = random.look_with_some(stage);
      SCOPED_TRACE(look.step(stage.type).args.describe());
      if (!is_accepted(look, extent)) continue;
      test(look);
      count -= stage.parameters.empty() ? count : 1;
    }
  }
};

TEST_P(EachStage, IsFiniteWithAnyLegalParameters) {
  const Image image = awkward_image();
  for (const auto range : {&Parameter::legal, &Parameter::slider})
    at_random(15, range, image.extent,
              [&](const Look& look) { EXPECT_TRUE(is_finite(render_values(look, image))); });
}

TEST_P(EachStage, HasBackEndsThatAgreeAtRandomParameters) {
  const Image image = colourful_image({72, 48});
  at_random(4, &Parameter::slider, image.extent,
            [&](const Look& look) { expect_back_ends_agree(look, image); });
}

TEST_P(EachStage, GivesTheSamePictureWhetherALiveParameterIsChangedOrPlanned) {
  const Image image = colourful_image({24, 24});
  const Scene scene{image_file_of("test", image, {})};
  const Target live{.form = Target::Form::encoded, .stays_live = true};
  RandomSettings random(7, &Parameter::slider);
  at_random(4, &Parameter::slider, image.extent, [&](const Look& first) {
    Look second = first;
    Arguments& args = second.step(GetParam()).args;
    for (const Parameter& parameter : args.parameters()) {
      if (parameter.is_live && args.has(parameter.name))
        args.set(parameter.name, random.setting_for(parameter));
    }
    if (!is_accepted(second, image.extent)) return;
    const Pipeline changed(first, {image.extent}, {live}, files_on(Backend::reference));
    const Pipeline planned(second, {image.extent}, {live}, files_on(Backend::reference));
    const Plan& plan = planned.planned().plan;
    Timeline timeline;
    for (std::size_t i = 0; i < plan.uniforms.size(); ++i)
      timeline.live_values[plan.uniform_names[i]] = plan.uniforms[i];
    const Image got = Image::planar(plan.result().extent, 3);
    const Image expected = Image::planar(plan.result().extent, 3);
    changed.render(scene, {sink_into(got)}, timeline);
    planned.render(scene, sink_into(expected));
    EXPECT_EQ(largest_difference(got, expected), 0) << args.describe();
    EXPECT_EQ(changed.result().signal, planned.result().signal);
  });
}

Names stage_types() {
  Names types;
  for (const Stage& stage : catalogue()) types.push_back(stage.type);
  return types;
}

INSTANTIATE_TEST_SUITE_P(All, EachStage, testing::ValuesIn(stage_types()));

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
