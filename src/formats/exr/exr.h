#pragma once

#include <string_view>

#include "formats/image_file.h"

namespace tonemill {

inline constexpr std::string_view exr_signature = "\x76\x2f\x31\x01";

/// A string attribute of ours, on a file whose values a stage has encoded.
inline constexpr const char* exr_encoding_attribute = "tonemill:encoding";

ImageFile open_exr(const Path& path, const std::optional<std::string>& layer);

/// The `corona.*` attributes of the first header, without choosing a layer.
std::map<std::string, std::string> read_corona_attributes(const Path& path);

/// The first is the usual one.
Names exr_codec_names();

/// Half or float scan lines. Alpha is premultiplied.
void write_exr(AtomicFile& file, const OutputImage& image);

}  // namespace tonemill
