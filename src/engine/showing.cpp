#include "engine/showing.h"

#include <algorithm>

#include "colour/encoding.h"
#include "engine/pipeline.h"
#include "graph/evaluate.h"

namespace tonemill {

int stops_to_show(const Look& look, const InputFiles& files) {
  constexpr int most_stops = 24;
  constexpr Range near_enough{0.04, 0.8};
  Look plain = look;
  for (Step& step : plain.steps) {  // A second picture has a size of its own.
    if (step.stage->takes_second_picture() && !step.args.has("from")) step.enabled = false;
  }
  const Image grey = Image::planar({16, 16}, 3);
  const Scene scene{image_file_of("grey", grey, {})};
  SceneDescription description = scene.description();
  description.has_extent = false;
  const Pipeline pipeline(plain, description, {{Target::Form::values}}, files);
  const Image result = Image::planar(pipeline.planned().plan.result().extent, 3);

  const auto shown_at = [&](int stops) {
    for (int i = 0; i < 3 * grey.extent.width * grey.extent.height; ++i)
      grey.set(i / 3 % grey.extent.width, i / 3 / grey.extent.width, i % 3, std::ldexp(mid_grey, stops));
    pipeline.render({image_file_of("grey", grey, {})}, sink_into(result));
    const double value = result.get(result.extent.width / 2, result.extent.height / 2, 1);
    return evaluate(convert(rgb(value, value, value), pipeline.result().signal, {}))[1];
  };
  if (const double shown = shown_at(0); shown >= near_enough.low && shown <= near_enough.high) return 0;
  int low = -most_stops;
  int high = most_stops;
  while (low < high) {  // By bisection, the first that comes within half a stop.
    const int middle = low + (high - low) / 2;
    if (shown_at(middle) < mid_grey / std::numbers::sqrt2) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return std::abs(low) < most_stops ? low : 0;
}

void expose_for_showing(Look& look, int stops) {
  const bool starts_with_exposure = !look.steps.empty() && look.steps[0].stage->role == Role::exposure;
  look.add("exposure").args.set("stops", 1.0 * stops);
  std::rotate(look.steps.begin() + (starts_with_exposure ? 1 : 0), look.steps.end() - 1, look.steps.end());
}

}  // namespace tonemill
