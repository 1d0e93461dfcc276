#include "formats/corona/conf.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"

namespace tonemill {
namespace {

constexpr std::size_t max_properties = 4096;
constexpr std::string_view own_line_mark = "#tonemill ";

bool is_conf_type(std::string_view word) {
  return std::ranges::count(words("bool int float string str vec3 floatarray vec3array boolarray intarray"),
                            lower_case(word)) > 0;
}

std::string without_quotes(std::string_view value) {
  if (!value.starts_with('"')) return std::string(value);
  std::string text;
  for (std::size_t i = 1; i < value.size(); ++i) {
    if (value[i] == '"') return text;
    const bool escapes =
        value[i] == '\\' && i + 2 < value.size() && (value[i + 1] == '\\' || value[i + 1] == '"');
    text += value[escapes ? ++i : i];
  }
  fail("the string has no closing quote");
}

/// Only some header names are known: `corona.cm.` and the key's end for colorMap, and some of those for
/// bloom, sharpening and denoising. The same pattern is assumed for the rest.
std::optional<std::string> attribute_name(const std::string& property) {
  const std::string name = lower_case(property);
  if (name == "sharpening.blurring.enable") return "corona.sharp.blur.enable";
  for (const auto& [prefix, own] : {std::pair{"colormap.", "cm."},
                                    {"sharpening.", "sharp."},
                                    {"denoise.", "denoise."},
                                    {"bloomglare.", "bg."},
                                    {"blurring.", "blur."}}) {
    if (name.starts_with(prefix)) return "corona." + (own + name.substr(name.find('.') + 1));
  }
  if (name.starts_with("lenseffects.")) return "corona.bg." + name.substr(name.find('.') + 1);
  return std::nullopt;
}

/// None for an empty line or a comment.
std::optional<Conf::Property> property_in(std::string_view line) {
  line = trim(line);
  if (line.starts_with(own_line_mark)) line.remove_prefix(own_line_mark.size());
  if (line.empty() || line.starts_with('#')) return std::nullopt;
  const std::size_t equals = line.find('=');
  const std::vector<std::string_view> head = words(line.substr(0, equals));
  if (equals == std::string_view::npos || head.size() != 2)
    fail("expected 'Type name = value', not '{}'", excerpt(line));
  std::string_view value = trim(line.substr(equals + 1));
  if (!lower_case(head[0]).starts_with("str")) value = trim(value.substr(0, value.find('#')));
  return Conf::Property{std::string(head[0]), std::string(head[1]), without_quotes(value)};
}

std::string value_as_written(const Conf::Property& property) {
  std::string value = printable(property.value);
  if (!lower_case(property.type).starts_with("str") || value.find_first_of(" \\\"#") == std::string::npos)
    return value;
  std::string escaped;
  for (const char letter : value)
    escaped += letter == '\\' || letter == '"' ? std::string{'\\', letter} : std::string{letter};
  return '"' + escaped + '"';
}

std::string line_for(const Conf::Property& property) {
  const std::string head = property.name.starts_with(own_property_prefix)
                               ? std::string(own_line_mark) + property.type
                               : fmt::format("{:>10}", property.type);
  return fmt::format("{} {} = {}", head, property.name, value_as_written(property));
}

}  // namespace

bool Conf::is_conf(std::string_view start) {
  if (start.starts_with("\xEF\xBB\xBF")) start.remove_prefix(3);
  for (const std::string_view line : words(start, "\r\n")) {
    if (!line.starts_with('#')) return is_conf_type(line.substr(0, line.find_first_of(" \t")));
  }
  return false;
}

Conf Conf::parse(std::string_view text, const std::string& name) {
  Conf conf;
  int line_number = 0;
  Origin{name}.blame([&] {
    for_each_line(as_utf8(text), [&](std::string_view line) {
      ++line_number;
      std::optional<Property> property = property_in(line);
      if (!property) return;
      property->place = fmt::format("{}: line {}", name, line_number);
      conf.set(*property);
    });
  });
  return conf;
}

Conf Conf::from_attributes(const std::map<std::string, std::string>& attributes, const std::string& name) {
  Conf conf;
  for (const auto& [attribute, value] : attributes) {
    for (const Property& known : conf_defaults().properties) {
      if (attribute_name(known.name) == lower_case(attribute))
        conf.set({known.type, known.name, value, fmt::format("{}: {}", name, attribute)});
    }
  }
  return conf;
}

const Conf::Property* Conf::find(std::string_view name) const {
  const auto found = std::ranges::find_if(properties, [&](const Property& property) {
    return property.name.size() == name.size() && lower_case(property.name) == lower_case(name);
  });
  return found == properties.end() ? nullptr : &*found;
}

void Conf::set(const Property& property) {
  if (const Property* old = find(property.name)) {
    properties[old - properties.data()] = property;
    return;
  }
  if (properties.size() == max_properties) fail("there are more than {} properties", max_properties);
  properties.push_back(property);
}

void Conf::erase(std::string_view name) {
  if (const Property* old = find(name)) properties.erase(properties.begin() + (old - properties.data()));
}

std::optional<std::vector<double>> Conf::numbers(std::string_view name) const {
  const Property* property = find(name);
  if (property == nullptr) return std::nullopt;
  std::string text = lower_case(property->value);
  // In a single value, or between three numbers that spaces already divide, a comma can only mark decimals.
  const bool is_vector = lower_case(property->type) == "vec3";
  const bool commas_divide =
      lower_case(property->type).ends_with("array") || (is_vector && words(text, " \t,").size() == 3);
  if (!commas_divide) std::ranges::replace(text, ',', '.');
  std::vector<double> result;
  for (const std::string_view word : words(text, " \t,")) {
    const std::optional<double> number =
        word == "true" || word == "false" ? std::optional(word == "true" ? 1.0 : 0.0) : parse_number(word);
    if (!number || !std::isfinite(*number))
      fail("{}: {} is '{}', which is not a number", property->place, property->name, excerpt(word));
    result.push_back(*number);
  }
  return result;
}

std::optional<double> Conf::number(std::string_view name) const {
  const std::optional<std::vector<double>> list = numbers(name);
  if (!list) return std::nullopt;
  if (list->size() != 1)
    fail("{}: {} must be one value, not '{}'", find(name)->place, name, excerpt(find(name)->value));
  return list->front();
}

std::optional<bool> Conf::flag(std::string_view name) const {
  const std::optional<double> value = number(name);
  return value ? std::optional(*value != 0) : std::nullopt;
}

std::string Conf::text() const {
  std::string text;
  for (const Property& property : properties) text += line_for(property) + "\n";
  return text;
}

std::string Conf::text_over(std::string_view old_text, const Conf& before,
                            std::string (*name_of)(const std::string&)) const {
  const auto is_changed = [&](const std::string& name) {
    return find(name) == nullptr || before.find(name) == nullptr ||
           find(name)->value != before.find(name)->value;
  };
  std::string text;
  Conf written;
  const char* copied = old_text.data();
  for_each_line(as_utf8(old_text), [&](std::string_view line) {
    const std::optional<Property> old = property_in(line);
    if (!old || !is_changed(name_of(old->name))) return;
    text.append(copied, line.data());
    copied = line.data() + line.size();
    const Property* now = find(name_of(old->name));
    if (now == nullptr) return;
    const std::size_t comment =
        lower_case(old->type).starts_with("str") ? std::string_view::npos : line.find('#', line.find('='));
    text += fmt::format("{} {}", line.substr(0, line.find('=') + 1), value_as_written(*now));
    if (comment != std::string_view::npos) text += fmt::format(" {}", line.substr(comment));
    written.set(*now);
  });
  text.append(copied, old_text.data() + old_text.size());

  const char* line_end = old_text.find("\r\n") != std::string_view::npos ? "\r\n" : "\n";
  for (const Property& property : properties) {
    if (!is_changed(property.name) || written.find(property.name) != nullptr) continue;
    text += (text.ends_with('\n') ? "" : line_end) + line_for(property) + line_end;
  }
  return text;
}

std::vector<Conf::Property> Conf::attributes() const {
  std::vector<Property> result;
  for (const Property& property : properties) {
    const Property* known = conf_defaults().find(property.name);
    if (known == nullptr) continue;
    const bool is_scalar = known->type == "Float" || known->type == "Int" || known->type == "Bool";
    result.push_back({known->type, *attribute_name(known->name),
                      is_scalar ? fmt::format("{}", *number(known->name)) : property.value});
  }
  return result;
}

const Conf& conf_defaults() {
  static const Conf defaults = Conf::parse(R"(
      Bool colorMap.enabled = true
      String colorMap.pipeline =
      Float colorMap.simpleExposure = 0
      Float colorMap.colorTemp = 6500
      Float colorMap.greenMagentaTint = 0
      Float colorMap.contrast = 1
      Float colorMap.saturation = 0
      Float colorMap.highlightCompression = 1
      Float colorMap.filmic.highlightCompression = 0
      Float colorMap.filmic.richShadows = 0
      Float colorMap.vignette.intensity = 0
      Vec3 colorMap.tint = 1 1 1
      Float colorMap.gamma = 2.2
      Bool colorMap.usePhotographic = false
      Float colorMap.iso = 100
      Float colorMap.fStop = 16
      Float colorMap.shutterSpeed = 50
      Bool colorMap.lut.enable = false
      String colorMap.lut.path =
      Float colorMap.lut.opacity = 1
      Bool colorMap.lut.convertToLog = false
      FloatArray colorMap.lightmixIntensities =
      Vec3Array colorMap.lightmixColors =
      BoolArray colorMap.lightmixEnabledLayers =
      Bool bloomGlare.enabled = false
      Float bloomGlare.size = 15
      Float bloomGlare.bloomIntensity = 1
      Float bloomGlare.glareIntensity = 1
      Float bloomGlare.threshold = 1
      Float bloomGlare.colorIntensity = 0.3
      Float bloomGlare.colorShift = 0.5
      Int bloomGlare.streakCount = 3
      Float bloomGlare.rotation = 15
      Float bloomGlare.streakBlur = 0.2
      Bool sharpening.blurring.enable = false
      Float sharpening.amount = 1
      Float sharpening.radius = 0.5
      Float blurring.radius = 1.33
      Bool denoise.blendEnabled = false
      Float denoise.blendAmount = 0.65
      Bool lensEffects.useLegacyEffect = false
      Bool lensEffects.customAperture = false
      Bool lensEffects.aperture.useBlades = true
      Int lensEffects.aperture.sides = 6
      Float lensEffects.aperture.rotation = 0)",
                                           "the defaults");
  return defaults;
}

}  // namespace tonemill
