#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "stages/formula/parser.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

using tonemill::formula::parse;
using tonemill::formula::Slider;

constexpr double largest_slider = 1e9;

Parameter parameter_of(const Slider& slider) {
  const std::string name(slider.name.text);
  if (std::ranges::count(words("type id input enabled before after rgb"), name) > 0)
    slider.name.fail(slider.name.quoted() + " is a key of the stage, so it cannot name a slider");
  const double initial = slider.initial.value_or(2);
  const Range range = slider.range.value_or(Range{std::min(2 * initial, 0.0), std::max(2 * initial, 1.0)});
  if (std::max({std::abs(initial), -range.low, range.high}) > largest_slider)
    slider.name.fail(fmt::format("a slider must stay within {} of zero", largest_slider));
  return number(name.c_str(), slider.initial, {-largest_slider, largest_slider}, range, "",
                "A slider of the formula.");
}

Parameters sliders_of(const std::string& text) {
  Parameters sliders;
  parse(text, read_colour(0), rec709, [&](const Slider& slider) {
    sliders.push_back(parameter_of(slider));
    return uniform(static_cast<int>(sliders.size()));
  });
  return sliders;
}

Value apply_formula(Context& s, const Value& c) {
  if (!s.args.has("rgb")) return c;
  const auto value_of = [&](const Slider& slider) {
    const std::string name(slider.name.text);
    if (s.args.has(name)) return s.number(name);
    slider.name.fail(
        fmt::format("'{0}' has no value; start with {0} = slider(1, 0, 4); to give it one, or else {1}",
                    excerpt(name), suggest(name, slider.other_names)));
  };
  const Value result = Origin{"rgb"}.blame(
      [&] { return finite(parse(s.args.text("rgb"), c, s.signal().primaries, value_of)); });
  return result->width == 3 ? result : rgb(result, result, result);
}

}  // namespace

Stage formula() {
  return {
      .type = "formula",
      .summary =
          "Your own expression of the colour x, such as x / (1 + x). Any other name in it is a slider, and "
          "a key of the stage.",
      .source = "The look's own text",
      .parameters = {text("rgb", "The expression. The manual's page on formulas has its language.",
                          sliders_of)},
      .takes = any_signal,
      .role = Role::grade,
      .build = apply_formula};
}

}  // namespace tonemill::stages
