#include "protocol/panels.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/accuracy.h"
#include "engine/table_look.h"
#include "formats/corona/elements.h"
#include "graph/evaluate.h"
#include "jobs/sequence/clips.h"
#include "products/corona/settings.h"
#include "stages/catalogue.h"

namespace tonemill {
namespace {

using nlohmann::json;

json lights_of(const std::vector<Element>& elements, const Conf& conf) {
  const auto setting = [&](const char* name, std::size_t index) {
    const std::vector<double> list =
        conf.numbers(std::string("colorMap.lightmix") + name).value_or(std::vector<double>());
    return index < list.size() ? list[index] : 1;
  };
  json lights = json::array();
  for (const Element& element : elements) {
    if (!element.is_light()) continue;
    const std::size_t i = lights.size();
    lights.push_back(
        {{"name", element.name},
         {"intensity", setting("Intensities", i)},
         {"enabled", setting("EnabledLayers", i) != 0},
         {"colour", {setting("Colors", 3 * i), setting("Colors", 3 * i + 1), setting("Colors", 3 * i + 2)}}});
  }
  return lights;
}

json frames_beside(const Path& path) {
  json frames = json::array();
  const std::optional<FramePattern> pattern = FramePattern::of_file(path);
  if (!pattern) return frames;
  for (const Clip& clip : Listing::of({path.parent_path().string()}).clips(Numbered::when_padded)) {
    if (!clip.sequence || !pattern->number_in(clip.files[0].path)) continue;
    for (const Clip::File& file : clip.files)
      frames.push_back({{"number", *file.number}, {"path", file.path.string()}});
  }
  return frames;
}

}  // namespace

json describe_picture(const ImageFile& image, const ImportOptions& corona, const InputFiles& files) {
  json facts{{"format", image.format},
             {"size", {image.display.width, image.display.height}},
             {"signal", image.signal.describe()},
             {"isTagged", image.is_tagged},
             {"isPanorama", image.wraps},
             {"clipSeconds", image.clip ? json(image.clip->seconds) : json()},
             {"isInNits", image.signal.is_absolute()},
             {"layer", image.layer},
             {"layers", image.layers},
             {"lights", json::array()},
             {"frames", has_image_extension(image.path) ? frames_beside(image.path) : json::array()}};
  if (!is_corona_file(image)) return facts;
  const std::vector<Element> elements = elements_of(open_image(image.path));
  facts["lights"] = lights_of(elements, CoronaSettings::gather(&image, {}, corona, files).conf);
  facts["layers"] = json::array();
  for (const Element& element : elements) {
    facts["layers"].push_back(element.name);
    if (element.is_alpha ? element.name == image.layer : element.layer == image.layer)
      facts["layer"] = element.name;
  }
  const auto mix = std::ranges::find_if(elements, &Element::is_light_mix);
  facts["lightMixLayer"] = mix != elements.end() ? mix->name : "LightMix";
  if (mix == elements.end() && !facts["lights"].empty()) facts["layers"].push_back("LightMix");
  return facts;
}

Names light_mix_settings(const json& lights) {
  if (lights.empty()) return {};
  Numbers intensities, switches, colours;
  for (const json& light : lights) {
    intensities.push_back(light.at("intensity"));
    switches.push_back(light.at("enabled") ? 1 : 0);
    std::ranges::copy(light.at("colour").get<Triple>(), std::back_inserter(colours));
  }
  return {fmt::format("FloatArray colorMap.lightmixIntensities = {}", fmt::join(intensities, ", ")),
          fmt::format("BoolArray colorMap.lightmixEnabledLayers = {}", fmt::join(switches, ", ")),
          fmt::format("Vec3Array colorMap.lightmixColors = {}", fmt::join(colours, " "))};
}

json tone_curve(const Look& look, const PointwiseOptions& options, const InputFiles& files) {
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
  json channels;
  for (int c = 0; c < 3; ++c)
    channels.push_back(
        std::vector(codes.channels[c].at<float>(0, 0), codes.channels[c].at<float>(steps + 1, 0)));
  return {{"stops", {stops.low, stops.high}}, {"channels", channels}};
}

json point_curve(const std::string& type, const std::string& name, const Numbers& points) {
  constexpr int steps = 96;
  Arguments args(stage_of_type(type).parameters);
  const Parameter& parameter = args.set(name, points).parameter(name);
  if (parameter.curve == nullptr) wrong_call("{} is not a curve", name);
  return samples_of(compute(Image::planar({steps + 1, 1}, 3),
                            [&](const Value&) { return parameter.curve(name, points, pixel_x() / steps); }));
}

}  // namespace tonemill
