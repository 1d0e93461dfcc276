#include "formats/metadata/xmp.h"

#include <pugixml.hpp>

#include <algorithm>
#include <map>
#include <sstream>

namespace tonemill {
namespace {

std::string_view own_name(std::string_view name) { return name.substr(name.find(':') + 1); }

bool holds_any(std::string_view text, std::string_view pieces) {
  return std::ranges::any_of(
      words(pieces), [&](std::string_view piece) { return text.find(piece) != std::string_view::npos; });
}

std::vector<pugi::xml_node> elements_of(const pugi::xml_node& root) {
  constexpr int deepest = 64;
  struct Gatherer : pugi::xml_tree_walker {
    bool for_each(pugi::xml_node& node) override {
      if (node.type() == pugi::node_element) elements.push_back(node);
      return depth() < deepest;
    }
    std::vector<pugi::xml_node> elements;
  } gatherer;
  return pugi::xml_node(root).traverse(gatherer) ? gatherer.elements : std::vector<pugi::xml_node>();
}

bool is_location(const std::string& name) {
  return holds_any(name, "gps latitude longitude longtitude altitude location") ||
         std::ranges::count(words("city state provincestate country countrycode countryname"), name) > 0;
}

/// Their colours, size, orientation or thumbnail, or pictures that lay beside them in the file.
bool is_about_the_old_pixels(const std::string& name, std::string_view space) {
  constexpr std::string_view names =
      "iccprofile colormode colorspace orientation thumbnails hasextendedxmp imagewidth imagelength "
      "imageheight "
      "pixelxdimension pixelydimension xresolution yresolution resolutionunit bitspersample compression "
      "format "
      "photometricinterpretation whitepoint primarychromaticities transferfunction regions";
  return std::ranges::count(words(names), name) > 0 ||
         holds_any(space,
                   "hdr-gain-map HDRGainMap pixeldatainfo camera-raw-settings /container/ 1.0/camera/ "
                   "/depthmap/ 1.0/image/");
}

std::string text_of(const pugi::xml_document& document) {
  std::ostringstream text;
  document.save(text, "", pugi::format_raw | pugi::format_no_declaration);
  return text.str();
}

}  // namespace

Xmp::Xmp(std::string_view packet) : document_(std::make_shared<pugi::xml_document>()) {
  if (!document_->load_buffer(packet.data(), packet.size()) || elements_of(*document_).empty())
    document_->reset();
}

Names Xmp::values(std::string_view name) const {
  for (const pugi::xml_node& element : elements_of(*document_)) {
    for (const pugi::xml_attribute& attribute : element.attributes()) {
      if (own_name(attribute.name()) == name) return {attribute.value()};
    }
    if (own_name(element.name()) != name) continue;
    if (element.text()) return {element.text().get()};
    Names items;
    for (const pugi::xml_node& item : element.first_child().children()) items.emplace_back(item.text().get());
    return items;
  }
  return {};
}

std::string Xmp::for_new_picture(bool keeps_location, bool is_panorama) const {
  pugi::xml_document kept;
  kept.reset(*document_);
  std::vector<pugi::xml_node> elements = elements_of(kept);
  std::map<std::string, std::string, std::less<>> spaces;
  for (const pugi::xml_node& element : elements) {
    for (const pugi::xml_attribute& each : element.attributes()) {
      if (std::string_view(each.name()).starts_with("xmlns:"))
        spaces.emplace(own_name(each.name()), each.value());
    }
  }
  const auto goes = [&](std::string_view whole) {
    const bool declares = whole.starts_with("xmlns:");
    const std::string& space =
        spaces[std::string(declares ? own_name(whole) : whole.substr(0, whole.find(':')))];
    const std::string name = declares ? "" : lower_case(own_name(whole));
    return is_about_the_old_pixels(name, space) || (!keeps_location && is_location(name)) ||
           (!is_panorama && holds_any(space, "/panorama/"));
  };
  bool says_anything = false;
  std::ranges::reverse(elements);  // Children first.
  for (pugi::xml_node node : elements) {
    const std::vector<pugi::xml_attribute> attributes(node.attributes_begin(), node.attributes_end());
    for (const pugi::xml_attribute& each : attributes) {
      if (goes(each.name())) node.remove_attribute(each);
    }
    if (own_name(node.name()) == "Description") {
      const auto is_property = [](const pugi::xml_attribute& each) {
        return !holds_any(each.name(), "xmlns: :about");
      };
      says_anything = says_anything || node.first_child() ||
                      std::any_of(node.attributes_begin(), node.attributes_end(), is_property);
    }
    if (goes(node.name())) node.parent().remove_child(node);
  }
  return says_anything ? text_of(kept) : "";
}

std::string xmp_with(std::string_view packet, const std::string& description) {
  pugi::xml_document document;
  const auto root = [&] {
    return document.find_node(
        [](const pugi::xml_node& node) { return std::string_view(node.name()) == "rdf:RDF"; });
  };
  if (!document.load_buffer(packet.data(), packet.size()) || !root()) {
    document.load_string(R"(<x:xmpmeta xmlns:x="adobe:ns:meta/">)"
                         R"(<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"/></x:xmpmeta>)");
  }
  pugi::xml_document added;
  added.load_string(description.c_str());
  root().prepend_copy(added.first_child());  // Some readers look only at the first.
  return text_of(document);
}

}  // namespace tonemill
