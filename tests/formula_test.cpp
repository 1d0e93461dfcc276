#include "look/look_file.h"
#include "support.h"

namespace tonemill::test {
namespace {

Look formula(const std::string& text) {
  Look look;
  look.add("formula").args.set("rgb", text);
  return look;
}

std::string mistake_in(const std::string& text) {
  return error_of([&] { eval(formula(text), {1, 1, 1}); });
}

std::string repeated(const std::string& text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

TEST(Formula, MeansWhatMathematicsAndTheShadingLanguagesDo) {
  const double r = 0.25, g = 2, b = -0.5;
  const std::vector<std::pair<std::string, double>> cases{
      {"r / (1 + r)", 0.2},
      {"1 - 2 - 3 * 4 / 8", -2.5},
      {"-g^2", -4},
      {"2^3^2", 512},
      {"g ** -1", 0.5},
      {"b^3", -0.125},
      {"1e-1 + .5 + 2. + 1.5f", 4.1},
      {"r < g ? 1 : 2", 1},
      {"g <= 2 ? 1 : 2", 1},
      {"g > 2 ? 1 : b >= -0.5 ? 2 : 3", 2},
      {"(r > b) + (r < b)", 1},
      {"x.bgr.r + (2 * x).g", 3.5},
      {"a = r + g; a = a * a; a;", 5.0625},
      {"a = 2  # two\n// more\nc = 3\na * c", 6},
      {"luminance(x)", 0.2126 * r + 0.7152 * g + 0.0722 * b},
      {"dot(x, vec3(1, 2, 3))", 2.75},
      {"largest(x) - smallest(x)", 2.5},
      {"sin(g) + cos(100 * b)", std::sin(g) + std::cos(100 * b)},
      {"tanh(b)", std::tanh(b)},
      {"exp(b) + log(g) + log10(r)", std::exp(b) + std::log(g) + std::log10(r)},
      {"pow(g, r) + sqrt(r) + exp2(b) + log2(g)", std::pow(g, r) + 0.5 + std::exp2(b) + 1},
      {"mix(1, 3, r) + clamp(g, 0, 1.5) + saturate(b)", 3},
      {"smoothstep(0, 1, r) + step(2, g)", 1.15625},
      {"fract(b) + floor(b) + abs(b) + min(r, g) + max(r, g)", 2.25},
      {"to_srgb(r)", 0.537099},
      {"from_srgb(0.5) * pi", 0.214041 * std::numbers::pi}};
  for (const auto& each : cases) {
    on_every_backend([&](Backend backend) {
      const double expected = each.second;
      EXPECT_THAT(eval(formula(each.first), {r, g, b}, backend),
                  is_near({expected, expected, expected}, 1e-5))
          << each.first;
    });
  }
  EXPECT_THAT(eval(formula("rgb(b, r, g) * x"), {1, 2, 3}), is_near({3, 2, 6}, 0));
  EXPECT_THAT(eval(formula("1 / x"), {0, 2, 4}), is_near({65504, 0.5, 0.25}, 0));
}

TEST(Formula, SlidersAreKeysInAnyOrderAndAreSaved) {
  const Look typed = look_of({"formula knee=3 rgb='white = slider(2, 1, 8); white * x / (knee + x)'"});
  Look read = parse_look(look_as_text(typed, {}), "saved");
  EXPECT_DOUBLE_EQ(eval(read, {1, 1, 1})[0], 0.5);
  read.set_from_text("formula.white=4");
  EXPECT_DOUBLE_EQ(eval(read, {1, 1, 1})[0], 1);
  EXPECT_EQ(read.steps[0].args.parameter("white").slider.high, 8);
  EXPECT_THAT(error_of([&] { read.set_from_text("formula.kne=1"); }), HasSubstr("did you mean 'knee'"));
}

TEST(Formula, AMistakeIsShownAtItsColumn) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"x / (1 + x", "column 11: expected ')'"},
      {"x * * 2", "column 5"},
      {"2x", "column 2: expected an operator"},
      {"x * 0,5", "decimal point"},
      {"x \u2212 1", "column 3: only plain"},
      {"x $ 1", "column 3: '$'"},
      {"powe(x, 2)", "column 1: unknown function 'powe'; did you mean 'pow'"},
      {"1 + pow(x)", "column 5: pow takes 2"},
      {"x / (knee + x)", "column 6: 'knee' has no value"},
      {"x.a", "column 3"},
      {"x / 0", "column 3: this divides"},
      {"1e999 * x", "column 1"},
      {"a = 1\nx + + ", "its line 2, column 7"},
      {"rgb(x, 1, 1)", "three single numbers"},
      {"id * x", "a key of the stage"},
      {"sqrt + 1", "column 6: expected '('"},
      {"k = slider(r); k", "as numbers"}};
  for (const auto& [text, said] : cases) EXPECT_THAT(mistake_in(text), HasSubstr(said)) << text;
}

TEST(Formula, HasLimitsThatEvenTheLongestLookCanRun) {
  EXPECT_THAT(mistake_in(repeated(" ", 4000) + "x"), HasSubstr("past the limit of 4000"));
  EXPECT_THAT(mistake_in(repeated("(", 33) + "x" + repeated(")", 33)), HasSubstr("nested more than 32"));
  EXPECT_THAT(mistake_in(repeated("-", 3000) + "x"), HasSubstr("nested more than 32"));
  EXPECT_THAT(mistake_in(repeated("x+", 200) + "x"), HasSubstr("chain of more than 128"));
  Look longest;
  for (std::size_t i = 0; i < max_stages; ++i)
    longest.add("formula").args.set("rgb", repeated("x = (x + x) / 2;", 63) + "x");
  EXPECT_THAT(eval(longest, {0.25, 1, 3}, Backend::cpu), is_near({0.25, 1, 3}, 0));
}

}  // namespace
}  // namespace tonemill::test
