#include "products/corona/picture.h"

#include <algorithm>
#include <cmath>

#include "backends/renderer.h"
#include "core/fail.h"
#include "graph/functions.h"

namespace tonemill {
namespace {

class PlanSource : public RowSource {
 public:
  PlanSource(const Plan& plan, const Sources& sources)
      : RowSource(plan.result().extent, plan.result().channel_count, Sample::f32, sources[0]->band_rows),
        renderer_(make_renderer(Backend::cpu, plan)),
        frame_(renderer_->new_frame(sources)) {
    frame_->prepare(renderer_->result_layer(), plan.uniforms);
  }

  [[nodiscard]] Image read(int y, int count) const override {
    Image band = Image::planar({extent.width, count}, channel_count);
    frame_->render(renderer_->result_layer(), y, band);
    return band;
  }

 private:
  std::unique_ptr<Renderer> renderer_;
  std::unique_ptr<Frame> frame_;
};

/// Builds one expression of the layers that an element needs, and opens no others.
class ElementMixer {
 public:
  ElementMixer(const Conf& conf, const InputOptions& options, const InputFiles& files, const ImageFile& first)
      : conf_(conf), options_(options), files_(files), first_(first) {}

  Value colour_of(const ImageFile& file, const Element& element) {
    if (element.is_alpha) return rgb(1, 1, 1) * alpha_of(file, element.layer);
    std::vector<Element> lights = elements_of(file);
    std::erase_if(lights, [](const Element& each) { return !each.is_light(); });
    return element.is_light_mix() && !lights.empty() ? light_mix(file, lights) : denoised(file, element);
  }

  Value alpha_of(const ImageFile& file, const std::string& name) {
    const int layer = layer_of(file, name);
    return plan_.layers[layer].channel_count > alpha_channel ? finite(read_channel(layer, alpha_channel)) : 1;
  }

  Value weight_of(const ImageFile& file, const RenderWeight& weight) {
    const auto* channel = std::get_if<std::string>(&weight);
    return channel != nullptr ? clamp(finite(read_channel(layer_of(file, *channel), 0)), 0, 1e12)
                              : Value(std::get<double>(weight));
  }

  /// The file as it is, if nothing was mixed into it.
  ImageFile finish(const std::vector<Value>& channels, bool is_mixed) {
    if (!is_mixed && sources_.size() == 1) return first_;
    plan_.add_result(channels, first_.display);
    ImageFile mixed = first_;
    mixed.stored = std::make_shared<PlanSource>(plan_, sources_);
    mixed.data_x = mixed.data_y = 0;
    return mixed;
  }

 private:
  int layer_of(const ImageFile& file, const std::string& name) {
    const auto [entry, is_new] = layers_.try_emplace({file.path, name}, plan_.layer_count());
    if (!is_new) return entry->second;
    sources_.push_back(open_input(file.path, {name, options_.input_space}, files_).picture());
    if (sources_.back()->extent != first_.display)
      fail("{}: its size differs from that of {}", file.path.string(), first_.path.string());
    return plan_.add_source(first_.display, sources_.back()->channel_count);
  }

  Value denoised(const ImageFile& file, const Element& element) {
    Value noisy = finite(read_colour(layer_of(file, element.layer)));
    const auto twin = std::ranges::find_if(file.layers, [&](const std::string& layer) {
      const std::string name = lower_case(layer);
      return element.is_beauty ? name == "denoisedbeauty" || name == "denoised"
                               : layer == "Denoised" + element.layer;
    });
    if (twin == file.layers.end() || !conf_.flag("denoise.blendEnabled").value_or(false)) return noisy;
    const double amount =
        conf_.number("denoise.blendAmount").value_or(*conf_defaults().number("denoise.blendAmount"));
    if (amount < 0 || amount > 1) fail("denoise.blendAmount is {}, but must be from 0 to 1", amount);
    return cross_fade(noisy, finite(read_colour(layer_of(file, *twin))), amount);
  }

  [[nodiscard]] std::vector<double> for_each_light(const std::string& name, std::size_t count) const {
    std::vector<double> list = conf_.numbers(name).value_or(std::vector<double>());
    if (list.empty()) list.resize(count, 1);
    if (list.size() != count)
      fail("{}: {} has {} numbers, but the file's lights need {}", conf_.find(name)->place, name, list.size(),
           count);
    return list;
  }

  Value light_mix(const ImageFile& file, const std::vector<Element>& lights) {
    const std::vector<double> intensities = for_each_light("colorMap.lightmixIntensities", lights.size());
    const std::vector<double> colours = for_each_light("colorMap.lightmixColors", 3 * lights.size());
    const std::vector<double> switches = for_each_light("colorMap.lightmixEnabledLayers", lights.size());
    Value sum = rgb(0, 0, 0);
    for (std::size_t i = 0; i < lights.size(); ++i) {
      const Value colour = pow(rgb(colours[3 * i], colours[3 * i + 1], colours[3 * i + 2]), 2.2);
      if (switches[i] != 0) sum = sum + intensities[i] * colour * denoised(file, lights[i]);
    }
    return sum;
  }

  const Conf& conf_;
  const InputOptions& options_;
  const InputFiles& files_;
  const ImageFile& first_;
  Plan plan_;
  Sources sources_;
  std::map<std::pair<Path, std::string>, int> layers_;
};

bool matches_pattern(std::string_view pattern, std::string_view name) {
  const std::vector<std::string_view> pieces = split(pattern, "*");
  if (pieces.size() == 1) return pattern == name;
  if (!name.starts_with(pieces[0])) return false;
  name.remove_prefix(pieces[0].size());
  for (std::size_t i = 1; i + 1 < pieces.size(); ++i) {
    const std::size_t at = name.find(pieces[i]);
    if (at == std::string_view::npos) return false;
    name.remove_prefix(at + pieces[i].size());
  }
  return name.ends_with(pieces.back());
}

}  // namespace

std::vector<Element> choose_elements(const ImageFile& file, const Names& patterns) {
  std::vector<Element> all = elements_of(file);
  const bool has_lights = std::ranges::any_of(all, &Element::is_light);
  Names names;
  for (Element& element : all) {
    names.push_back(element.name);
    if (has_lights && element.is_light_mix())
      element.is_tone_mapped = true;  // We compute it, so it is light.
  }
  std::vector<Element> chosen;
  for (const std::string& typed : patterns) {
    const std::string pattern = lower_case(typed);
    const auto matches = [&](const Element& element) {
      return matches_pattern(pattern, lower_case(element.name)) ||
             (!element.is_alpha && pattern == lower_case(element.layer));
    };
    if (std::ranges::none_of(all, matches)) {
      const auto hidden = std::ranges::find(file.layers, typed);
      if (hidden == file.layers.end() && (pattern != "lightmix" || !has_lights))
        fail("{}: there is no element '{}'; {}", file.path.string(), typed, suggest(typed, names));
      chosen.push_back(hidden != file.layers.end() ? Element{typed, typed, "hidden"}
                                                   : Element{"LightMix", all[0].layer, "LightMix", true});
    }
    std::ranges::copy_if(all, std::back_inserter(chosen), [&](const Element& element) {
      const auto is_the_same = [&](const Element& other) {
        return other.layer == element.layer && other.name == element.name;
      };
      return matches(element) && std::ranges::count_if(chosen, is_the_same) == 0;
    });
  }
  return chosen;
}

std::vector<RenderWeight> render_weights(const Names& paths, const Names& typed) {
  const auto has_own = [](const std::string& path) {
    return std::ranges::count(open_image(path).layers, corona_weights_channel) > 0;
  };
  const bool all_have_own = paths.size() > 1 && std::ranges::all_of(paths, has_own);
  std::vector<RenderWeight> weights(paths.size(),
                                    all_have_own ? RenderWeight(corona_weights_channel) : RenderWeight(1.0));
  for (std::size_t i = 0; i < typed.size(); ++i) {
    if (typed[i].empty()) continue;
    const std::optional<double> number = parse_number(typed[i]);
    if (!typed[i].starts_with('%') && !(number >= 0 && number <= 1e12))
      wrong_call("a weight is a number from 0 up or %CHANNEL, not '{}'", typed[i]);
    weights[i] = number ? RenderWeight(*number) : RenderWeight(typed[i].substr(1));
  }
  if (std::ranges::count(weights, RenderWeight(0.0)) == std::ssize(weights)) wrong_call("every weight is 0");
  return weights;
}

ImageFile open_element(const Names& paths, const std::vector<RenderWeight>& weights, const Element& element,
                       const Conf& conf, const InputOptions& options, const InputFiles& files) {
  ImageFile first = open_input(
      paths[0], {.layer = element.layer, .input_space = options.input_space, .wrap = options.wrap}, files);
  const bool is_computed = element.is_light_mix() || element.is_alpha;
  if (is_computed) first.layer = element.name;
  if (element.is_alpha) first.alpha = Alpha::none;
  ElementMixer mixer(conf, options, files, first);
  Value colour = 0;
  Value alpha = 0;
  Value total = 0;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const ImageFile file = i == 0 ? first : open_input(paths[i], {element.layer, options.input_space}, files);
    const Value weight = paths.size() == 1 ? 1 : mixer.weight_of(file, weights[i]);
    alpha = alpha + weight * mixer.alpha_of(file, element.layer);
    colour = colour + weight * mixer.colour_of(file, element);
    total = total + weight;
  }
  std::vector<Value> channels{colour / max(total, 1e-20)};
  if (first.alpha != Alpha::none) channels.push_back(alpha / max(total, 1e-20));
  return mixer.finish(channels, is_computed);
}

}  // namespace tonemill
