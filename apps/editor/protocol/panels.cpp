#include "protocol/panels.h"

#include <algorithm>

#include "analysis/accuracy.h"
#include "formats/corona/elements.h"
#include "graph/evaluate.h"
#include "products/corona/light_settings.h"
#include "products/corona/settings.h"
#include "stages/catalogue.h"

namespace tonemill::page {
namespace {

void describe_elements(const ImageFile& shown, const Look& look, const InputFiles& files,
                       PictureFacts& facts) {
  const ImageFile file = open_image(files.admit(shown.path));
  const std::vector<Element> elements = elements_of(file);
  facts.layers.clear();
  for (const Element& element : elements) {
    facts.layers.push_back(element.name);
    if (!element.is_alpha && element.layer == shown.layer) facts.layer = element.name;
  }
  facts.has_denoised = std::ranges::any_of(
      file.layers, [](const std::string& layer) { return layer.starts_with("Denoised"); });

  Conf conf = CoronaSettings::gather(&file, {}, {}, files).conf;
  put_light_settings(look.input, conf);
  const std::vector<Light> lights = names_its_lights(conf) ? lights_of(conf) : std::vector<Light>();
  for (const auto& [name, intensity, colour, is_on] : lights)
    facts.lights.push_back({name, intensity, colour, is_on});
  const auto mix = std::ranges::find_if(elements, &Element::is_light_mix);
  facts.light_mix_layer = mix != elements.end() ? mix->name : "LightMix";
  if (mix == elements.end() && !lights.empty()) facts.layers.push_back(facts.light_mix_layer);
}

}  // namespace

PictureFacts describe_picture(const Sitting& whole, const Look& look, const InputFiles& files) {
  const ImageFile& image = whole.scene.file;
  PictureFacts facts{.format = image.format,
                     .size = {1.0 * image.display.width, 1.0 * image.display.height},
                     .signal = image.signal.describe(),
                     .is_tagged = image.is_tagged,
                     .is_in_nits = image.signal.is_absolute(),
                     .is_panorama = image.wraps,
                     .layer = image.layer,
                     .layers = image.layers,
                     .frame = whole.frame};
  if (image.frames_per_second) facts.frames_per_second = *image.frames_per_second;
  if (image.clip) facts.clip_seconds = image.clip->seconds;
  if (is_corona_file(image)) describe_elements(image, look, files, facts);
  return facts;
}

PointwiseOptions pointwise_for(const Sitting& sitting, const InputFiles& files) {
  PointwiseOptions options{.skip_spatial = true, .peak_nits = sitting.scene.peak_nits};
  if (!sitting.timeline.readings.empty()) {
    options.metered_stops = sitting.timeline.readings[0];
  } else if (const auto measured = Pipeline(sitting.look, sitting.scene.description(), {Target()}, files)
                                       .measure(sitting.scene, {})) {
    options.metered_stops = measured->stops.value_or(0);
  }
  return options;
}

ToneCurve tone_curve(const Look& look, const PointwiseOptions& options, const InputFiles& files) {
  const TableLook table(look, options, files);
  const PlannedLook& planned = table.planned();
  // In jumps, so that an exposure slider still moves the curve.
  const double jump = 8 * std::round(evaluate(log2(planned.gain()), planned.plan.uniforms)[0] / 8);
  const Range stops{-10 - jump, 8 - jump};
  constexpr int steps = 144;
  const Image greys = compute(Image::planar({steps + 1, 1}, 3), [&](const Value&) {
    return rgb(1, 1, 1) * mid_grey * exp2(mix(stops.low, stops.high, pixel_x() / steps));
  });
  const Image codes = table.run(greys);
  std::vector<Numbers> channels;
  channels.reserve(3);
  for (int c = 0; c < 3; ++c)
    channels.emplace_back(codes.channels[c].at<float>(0, 0), codes.channels[c].at<float>(steps + 1, 0));
  return {{stops.low, stops.high}, channels};
}

Numbers point_curve(const PointsRequest& request) {
  const std::string& name = request.name;
  const Numbers& points = request.points;
  constexpr int steps = 96;
  Arguments args(stage_of_type(request.type).parameters);
  const Parameter& parameter = args.set(name, points).parameter(name);
  if (parameter.curve == nullptr) wrong_call("{} is not a curve", name);
  const auto samples = samples_of(compute(Image::planar({steps + 1, 1}, 3), [&](const Value&) {
    return parameter.curve(name, points, pixel_x() / steps);
  }));
  return {samples.begin(), samples.end()};
}

}  // namespace tonemill::page
