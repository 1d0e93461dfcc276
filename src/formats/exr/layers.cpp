#include "formats/exr/layers.h"

#include <algorithm>
#include <functional>
#include <map>

#include "core/fail.h"

namespace tonemill {
namespace {

using Kind = ExrLayer::Kind;
using Layers = std::vector<ExrLayer>;

constexpr std::string_view plain_name = "rgba";

bool is_one_of(std::string_view word, std::string_view list) {
  return std::ranges::count(words(list), word) > 0;
}

std::string last_part(const std::string& name) { return name.substr(name.rfind('.') + 1); }
std::string before_last_part(const std::string& name) {
  const std::size_t dot = name.rfind('.');
  return dot == std::string::npos ? "" : name.substr(0, dot);
}

bool is_beauty(const ExrLayer& layer) {
  return is_one_of(lower_case(last_part(layer.name)),
                   "rgba rgb combined beauty c ci finalimage rgb_color image");
}

bool is_data(const ExrLayer& layer) {
  const std::string name = lower_case(last_part(layer.name));
  const auto holds = [&](std::string_view piece) { return name.find(piece) != std::string::npos; };
  return std::ranges::any_of(words("crypto depth normal position velocity motion vector mask matte index"),
                             holds) ||
         is_one_of(name, "a alpha z zback n p pref uv st id ao mist") || name.ends_with("_id") ||
         last_part(layer.name).ends_with("ID") || last_part(layer.name).ends_with("Id") ||
         is_one_of(name, "objectid materialid instanceid particleid primid");
}

/// The channels of one layer, by the lower-case last part of their names.
class Group {
 public:
  void add(const std::string& channel) { channels_.emplace(lower_case(last_part(channel)), channel); }

  /// The layer that its channels form, if any, then each channel left over as a layer of its own.
  void add_layers(const ExrLayer& blank, Layers& layers) {
    ExrLayer layer = blank;
    const bool is_plain = layer.name == plain_name;
    layer.alpha = take("a alpha");
    if (count("r red g green b blue") >= 2) {
      layer.kind = count("r red g green b blue") >= 3 ? Kind::colour : Kind::other;
      layer.channels = {take("r red"), take("g green"), take("b blue")};
    } else if (count("y ry by") == 3) {
      layer.kind = Kind::luminance_chroma;
      layer.channels = {take("y"), take("ry"), take("by")};
    } else if (count("x y") == 2) {
      layer.channels = {take("x"), take("y"), take("z")};
    } else if (count("y") == 1) {
      layer.kind = Kind::luminance;
      layer.channels = {take("y")};
    } else if (channels_.size() == 1 && !is_plain) {
      layer.channels = {take(channels_.begin()->first)};
    }
    if (!layer.channels.empty()) layers.push_back(layer);
    const auto add_lone = [&](const std::string& channel, const std::string& alpha) {
      const std::string name = is_plain ? last_part(channel) : layer.name + "." + last_part(channel);
      layers.push_back({name, layer.part, Kind::other, {channel}, alpha, layer.is_default_view});
    };
    for (const auto& [key, channel] : channels_) add_lone(channel, layer.channels.empty() ? layer.alpha : "");
    if (layer.channels.empty() && !layer.alpha.empty()) add_lone(layer.alpha, "");
  }

 private:
  [[nodiscard]] std::ptrdiff_t count(std::string_view keys) const {
    return std::ranges::count_if(channels_, [&](const auto& entry) { return is_one_of(entry.first, keys); });
  }

  std::string take(
      std::string keys) {  // NOLINT(performance-unnecessary-value-param): may be a key it erases.
    const auto found = std::ranges::find_if(
        channels_, [&](const auto& entry) { return entry.first == keys || is_one_of(entry.first, keys); });
    return found == channels_.end() ? "" : channels_.extract(found).mapped();
  }

  std::map<std::string, std::string> channels_;
};

ExrLayer layer_of_channel(const std::vector<ExrPart>& parts, int index, const std::string& channel) {
  const ExrPart& part = parts[index];
  std::string name = before_last_part(channel);
  std::string view = part.view;
  if (name.empty() && parts.size() > 1) name = part.name;
  if (last_part(name) == view || std::ranges::count(part.views, last_part(name)) > 0) {
    view = last_part(name);
    name = before_last_part(name);
  }
  if (name.empty()) name = plain_name;
  const bool is_default = view.empty() || view == (part.views.empty() ? parts[0].view : part.views[0]);
  return {.name = is_default ? name : name + "." + view, .part = index, .is_default_view = is_default};
}

Layers those(const Layers& layers, const std::function<bool(const ExrLayer&)>& wanted) {
  Layers result;
  std::ranges::copy_if(layers, std::back_inserter(result), wanted);
  return result;
}

ExrLayer layer_named(const Layers& layers, const std::string& name) {
  const std::string typed = lower_case(name);
  const std::array<std::function<bool(const ExrLayer&)>, 4> tests{
      [&](const ExrLayer& layer) { return layer.name == name; },
      [&](const ExrLayer& layer) { return lower_case(layer.name) == typed; },
      [&](const ExrLayer& layer) { return lower_case(last_part(layer.name)) == typed; },
      [&](const ExrLayer& layer) { return layer.name == plain_name && is_one_of(typed, "rgb beauty"); }};
  for (const auto& test : tests) {
    const Layers found = those(layers, test);
    if (found.empty()) continue;
    if (found.size() > 1 && found[0].name != name)
      fail("the layer '{}' could be any of {}", name, join(names_of(found)));
    return found[0];
  }
  fail("there is no layer '{}'; {}", name, suggest(name, names_of(layers)));
}

}  // namespace

std::vector<ExrLayer> find_layers(const std::vector<ExrPart>& parts) {
  Layers layers;
  for (int index = 0; index < std::ssize(parts); ++index) {
    std::map<std::string, std::pair<ExrLayer, Group>> groups;
    for (const std::string& channel : parts[index].channels) {
      const ExrLayer blank = layer_of_channel(parts, index, channel);
      groups.try_emplace(blank.name, blank, Group()).first->second.second.add(channel);
    }
    for (auto& [name, group] : groups) group.second.add_layers(group.first, layers);
  }
  return layers;
}

ExrLayer choose_layer(const std::vector<ExrLayer>& layers, const std::optional<std::string>& name) {
  if (name) return layer_named(layers, *name);
  const Layers pictures =
      those(layers, [](const ExrLayer& layer) { return layer.is_default_view && !is_data(layer); });
  const Layers colour =
      those(pictures, [](const ExrLayer& layer) { return layer.kind <= Kind::luminance_chroma; });
  const Layers plain = those(colour, [](const ExrLayer& layer) { return layer.name == plain_name; });
  if (!plain.empty()) return plain[0];
  const Layers beauties = those(colour, is_beauty);
  // Blender's compositor has put the view layers together in this one.
  const auto composite = std::ranges::find(beauties, "Composite.Combined", &ExrLayer::name);
  if (!beauties.empty()) return composite != beauties.end() ? *composite : beauties[0];
  if (colour.size() == 1) return colour[0];
  // Whatever the first part is called, its channels with no prefix are still plain RGB.
  if (!colour.empty() && colour[0].part == 0 && colour[0].channels[0] == "R") return colour[0];
  if (!colour.empty())
    throw Error(Error::Kind::failed,
                Message{.text = "no layer is clearly the picture, among " + join(names_of(colour)),
                        .remedies = {{"choose one with", {"layer"}}},
                        .choices = names_of(colour)});

  const Layers grey = those(pictures, [](const ExrLayer& layer) { return layer.kind == Kind::luminance; });
  if (grey.size() == 1) return grey[0];
  if (pictures.size() == 1) return pictures[0];
  fail({"to see other data, choose with", {"layer"}}, "no colour channels, among {}", join(names_of(layers)));
}

Names names_of(const std::vector<ExrLayer>& layers) {
  Names names;
  for (const ExrLayer& layer : layers) names.push_back(layer.name);
  return names;
}

}  // namespace tonemill
