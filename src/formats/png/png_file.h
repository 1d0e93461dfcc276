#pragma once

#include <string_view>

#include "formats/image_file.h"

namespace tonemill {

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";

ImageFile read_png(const Path& path);

/// 8 or 16 bits, or 10 stored as 16, tagged with the signal. Alpha is straight.
void write_png(AtomicFile& file, const OutputImage& image);

// The keywords of text chunks.
inline constexpr std::string_view png_xmp_keyword = "XML:com.adobe.xmp";
inline constexpr std::array<std::pair<std::string_view, Exif::Tag>, 3> png_keywords{
    {{"Author", Exif::artist}, {"Copyright", Exif::copyright}, {"Description", Exif::description}}};

}  // namespace tonemill
