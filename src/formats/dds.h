#pragma once

#include <string>
#include <string_view>

#include "formats/image_file.h"

namespace tonemill {

inline constexpr std::string_view dds_signature = "DDS ";

/// The first mip level of an uncompressed DirectDraw Surface.
struct Dds {
  std::string format;  ///< DXGI's name for it.
  int depth = 1;       ///< The slices of a volume, which lie one below another in `pixels`.
  /// As stored. Where the layout allows, this is a view of the file's bytes, and writing to it changes them.
  Image pixels;
  bool holds_floats = false;
};

/// `bytes` must outlive the result.
Dds parse_dds(std::string_view bytes);

/// DDS has no colour tags. Floats are taken as linear, and codes as sRGB.
ImageFile read_dds(const Path& path);

}  // namespace tonemill
