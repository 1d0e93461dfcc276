#pragma once

#include <memory>

#include "formats/metadata/exif.h"

namespace tonemill {

struct ExrOrigin;

/// What a file says beside its pixels. Every format's date, author, copyright and description are kept in
/// `exif`.
struct Metadata {
  Exif exif = {};
  std::string xmp = {};
  std::optional<double> pixels_per_inch = {};
  std::shared_ptr<const ExrOrigin> exr = {};
  bool keeps_location = false;  ///< For the writer of `exr`'s attributes.

  /// Unless it is empty, or the tag has a value already.
  void add(Exif::Tag tag, const std::string& text);
  /// As ISO 8601 or Exif spells it, or with slashes as Blender does.
  void add_date(const std::string& text);

  /// Only what still holds of a picture that has been rendered from this one.
  [[nodiscard]] Metadata for_new_picture(bool with_location, bool is_panorama) const;
};

}  // namespace tonemill
