#include "formats/metadata/metadata.h"

#include <regex>

#include "formats/metadata/xmp.h"

namespace tonemill {

void Metadata::add(Exif::Tag tag, const std::string& text) {
  if (!text.empty()) (tag == Exif::taken ? exif.photo : exif.main).emplace(tag, TiffField::of_text(text));
}

void Metadata::add_date(const std::string& text) {
  if (text.empty()) return;
  static const std::regex date(R"((\d{4})[-:/](\d\d)[-:/](\d\d)[ T](\d\d:\d\d:\d\d))");
  const std::string start = text.substr(0, 19);
  if (std::smatch parts; std::regex_match(start, parts, date)) add(Exif::taken, parts.format("$1:$2:$3 $4"));
}

Metadata Metadata::for_new_picture(bool with_location, bool is_panorama) const {
  Metadata kept{exif.for_new_picture(with_location), {}, pixels_per_inch, exr, with_location};
  if (xmp.empty()) return kept;
  const Xmp properties(xmp);
  kept.xmp = properties.for_new_picture(with_location, is_panorama);
  kept.add(Exif::artist, properties.value("creator"));
  kept.add(Exif::copyright, properties.value("rights"));
  if (kept.exif.date().empty()) kept.add_date(properties.value("CreateDate"));
  return kept;
}

}  // namespace tonemill
