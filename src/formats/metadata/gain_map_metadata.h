#pragma once

// A gain map's numbers, in each of the three forms that files hold them in. None has its pixels.

#include "core/gain_map.h"
#include "formats/metadata/exif.h"
#include "formats/metadata/xmp.h"

namespace tonemill {

/// None if the base picture is the HDR one, which then needs no map.
std::optional<GainMap> gain_map_of_iso(std::string_view bytes);
/// Adobe's and Ultra HDR's, or else Apple's, whose headroom may be in the base picture's Exif.
std::optional<GainMap> gain_map_of_xmp(const Xmp& xmp, const Exif& base);
/// Refuses numbers that would give no picture.
std::optional<GainMap> checked_gain_map(const GainMap& map);

// For a map whose channels share their numbers.
std::string iso_gain_map_bytes(const GainMap& map);
std::string gain_map_xmp(const GainMap& map);

/// What marks the base picture, beside a map of that many bytes.
std::string base_xmp_description(std::size_t map_bytes);

}  // namespace tonemill
