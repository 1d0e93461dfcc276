#pragma once

// One JPEG stream, through libjpeg-turbo.

#include "formats/image_file.h"

namespace tonemill::jpeg {

/// An application segment's number, and the text that its data starts with.
struct SegmentKind {
  int application;
  std::string_view mark;
};

inline constexpr SegmentKind exif_segment{1, exif_mark};
inline constexpr SegmentKind xmp_segment{1, {"http://ns.adobe.com/xap/1.0/\0", 29}};

inline constexpr std::size_t max_segment_bytes = 65533;

struct Segment {
  SegmentKind kind;
  std::string data;  ///< After the mark.
};

struct Header {
  std::vector<std::pair<int, std::string>> segments;
  std::string profile;
  double pixel_aspect = 1;
  std::optional<double> pixels_per_inch;

  /// Of the first of that kind, or empty.
  [[nodiscard]] std::string_view data_of(const SegmentKind& kind) const;
};

Header read_header(std::string_view bytes);
/// Grey or RGB, as stored.
Image decode(std::string_view bytes);

/// A segment that is empty, or too long for the format, is left out.
std::string encode(const OutputImage& image, int quality, const std::vector<Segment>& segments,
                   const std::string& profile);

}  // namespace tonemill::jpeg
