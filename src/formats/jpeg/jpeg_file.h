#pragma once

#include "formats/image_file.h"

namespace tonemill {

/// RGB or grey, turned as its Exif says, with any gain map.
ImageFile parse_jpeg(std::string_view bytes);

void write_jpeg(AtomicFile& file, const OutputImage& image);

/// The second picture of a gain-map JPEG.
struct EncodedGainMap {
  std::string jpeg;

  /// From the gain of each channel in stops, between pictures that have `GainMap`'s usual offsets.
  static EncodedGainMap of(const OutputImage& stops, double headroom_stops);
};

/// With both ISO 21496-1's metadata and Ultra HDR's.
void write_gain_map_jpeg(AtomicFile& file, const OutputImage& base, const EncodedGainMap& map);

}  // namespace tonemill
