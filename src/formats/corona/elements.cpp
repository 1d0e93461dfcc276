#include "formats/corona/elements.h"

#include <algorithm>

#include "core/fail.h"
#include "formats/exr/exr.h"

namespace tonemill {
namespace {

bool mentions(const std::string& text, std::string_view word) {
  return lower_case(text).find(word) != std::string::npos;
}

bool is_denoiser_buffer(const std::string& name) {
  return name.starts_with("Sqr") || name.starts_with("Denoised") || name.starts_with("CORONA_FB_") ||
         std::ranges::count(words("VisibleDiffuse VisibleNormals Hybrid HairIds OptixNormals"), name) > 0;
}

/// `"name|channel base|type|flags", ...`. A name is the user's, and may hold commas.
std::vector<Element> listed_elements(std::string_view list) {
  std::vector<Element> elements;
  for (const std::string_view entry : words(list, list.find('"') != std::string_view::npos ? "\"" : ",;\n")) {
    const std::vector<std::string_view> parts = split(entry, "|");
    if (parts.size() < 3) continue;
    const bool is_mapped = std::any_of(parts.begin() + 3, parts.end(), [](std::string_view flags) {
      return flags.find("ColorMapped") != std::string_view::npos;
    });
    elements.push_back({std::string(parts[0]), std::string(parts[1]), std::string(parts[2]), is_mapped});
  }
  return elements;
}

}  // namespace

bool Element::is_light() const { return mentions(type.empty() ? name : type, "lightselect"); }
bool Element::is_light_mix() const { return mentions(type.empty() ? name : type, "lightmix"); }

bool is_corona_file(const Path& path) {
  std::error_code not_a_file;
  return is_regular_file(path, not_a_file) && Origin{path.string()}.blame([&] {
    return read_start(path, exr_signature.size()) == exr_signature && !read_corona_attributes(path).empty();
  });
}

std::vector<Element> elements_of(const ImageFile& file) {
  const auto has_layer = [&](const std::string& layer) { return std::ranges::count(file.layers, layer) > 0; };
  const auto list = file.attributes.find("corona.elements");
  std::vector<Element> elements =
      list != file.attributes.end() ? listed_elements(list->second) : std::vector<Element>();
  const std::string beauty = has_layer("rgba") ? "rgba" : file.layer;
  for (Element& element : elements) {
    if (!has_layer(element.layer)) std::ranges::replace(element.layer, '-', '_');
  }
  for (const std::string& layer : file.layers) {
    if (std::ranges::count(elements, layer, &Element::layer) > 0) continue;
    elements.push_back({layer, layer, "", list == file.attributes.end() && layer.starts_with("CESSENTIAL")});
  }
  std::erase_if(elements, [&](const Element& element) {
    return !has_layer(element.layer) || element.layer == beauty || is_denoiser_buffer(element.layer) ||
           is_denoiser_buffer(element.type);
  });
  if (std::ranges::none_of(elements, [](const Element& each) { return lower_case(each.name) == "alpha"; }))
    elements.insert(elements.begin(), {.name = "Alpha", .layer = beauty, .type = "Alpha", .is_alpha = true});
  elements.insert(elements.begin(), {"BEAUTY", beauty, "Beauty", true, true});
  return elements;
}

}  // namespace tonemill
