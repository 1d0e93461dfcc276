#pragma once

#include <span>
#include <string>
#include <string_view>

#include "formats/image_file.h"

namespace tonemill {

inline constexpr std::string_view dds_signature = "DDS ";

/// In the DX10 header's miscFlags2.
enum DdsAlphaMode : std::uint32_t {
  dds_unknown_alpha,
  dds_straight,
  dds_premultiplied,
  dds_opaque,
  dds_custom_alpha
};

/// The first mip level of a DirectDraw Surface that is uncompressed or BC6H.
struct Dds {
  std::string format;  ///< DXGI's name for it.
  int depth = 1;       ///< The slices of a volume, which lie one below another in `pixels`.
  /// As stored. Where the layout allows, this is a view of the file's bytes, and writing to it changes them.
  Image pixels;
  bool holds_floats = false;
  Alpha alpha = Alpha::none;
  Names layers = {};  ///< A cube map's faces, or an array's slices.
  std::string layer = {};
};

/// `bytes` must outlive the result.
Dds parse_dds(std::string_view bytes, const std::optional<std::string>& layer = {});

/// DDS has no colour tags. We put H.273 code points after this mark in the header's reserved words.
inline constexpr std::string_view dds_colour_tag = "CICP";

/// With no tag, floats are taken as linear and codes as sRGB.
ImageFile read_dds(const Path& path, const std::optional<std::string>& layer);

/// RGBA of 8 bits, half or float, or R10G10B10A2.
void write_dds(AtomicFile& file, const OutputImage& image);

/// By Direct3D's rounding, with an opaque alpha, from planar floats.
void pack_rgb10a2(const Image& floats, std::span<std::uint32_t> words);
std::string rgb10a2_volume(int size, std::span<const std::uint32_t> words);

}  // namespace tonemill
