#pragma once

#include "core/signal.h"
#include "formats/metadata/tiff_directory.h"
#include "formats/orientation.h"

namespace tonemill {

/// What some containers put before it.
inline constexpr std::string_view exif_mark{"Exif\0\0", 6};

/// Without its thumbnail, which would show the picture as it was before.
struct Exif {
  enum Tag : std::uint16_t {
    description = 0x10E,
    make = 0x10F,
    model = 0x110,
    changed = 0x132,
    artist = 0x13B,
    copyright = 0x8298,
    taken = 0x9003,  ///< In `photo`.
  };

  TiffDirectory main = {}, photo = {}, gps = {}, interoperability = {};

  /// What is damaged is left out, as viewers do.
  static Exif read(const TiffReader& reader);
  static Exif parse(std::string_view bytes);

  [[nodiscard]] Orientation orientation() const;
  /// Of a camera's file that has no profile.
  [[nodiscard]] bool says_adobe_rgb() const;
  /// By the maker's note of an iPhone.
  [[nodiscard]] std::optional<double> apple_headroom_stops() const;
  /// As 2027:01:31 23:59:59, or empty.
  [[nodiscard]] std::string date() const;

  /// Only what still holds of a picture that has been rendered from this one.
  [[nodiscard]] Exif for_new_picture(bool keeps_location) const;
  [[nodiscard]] bool is_empty() const { return main.empty() && photo.empty() && gps.empty(); }
  /// With a picture's own facts. Empty if it would say nothing else.
  [[nodiscard]] std::string bytes(const Signal& signal, std::optional<double> pixels_per_inch) const;
};

}  // namespace tonemill
