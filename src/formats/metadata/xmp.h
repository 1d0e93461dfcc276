#pragma once

#include <memory>
#include <string>

#include "core/text.h"

namespace pugi {
class xml_document;
}

namespace tonemill {

/// Properties are found by their own names, since a file may choose any prefix. What is not XML has none.
class Xmp {
 public:
  explicit Xmp(std::string_view packet);

  /// A property's text, or its list's items.
  [[nodiscard]] Names values(std::string_view name) const;
  [[nodiscard]] std::string value(std::string_view name) const { return join(values(name), "; "); }

  /// The packet with only what still holds of a picture that has been rendered from its own. Empty if nothing
  /// does.
  [[nodiscard]] std::string for_new_picture(bool keeps_location, bool is_panorama) const;

 private:
  std::shared_ptr<pugi::xml_document> document_;
};

/// `packet`, which may be empty, with one more `rdf:Description`.
std::string xmp_with(std::string_view packet, const std::string& description);

}  // namespace tonemill
