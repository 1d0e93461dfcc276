#pragma once

#include <OpenEXR/ImfHeader.h>

#include "formats/exr/layers.h"
#include "formats/image_file.h"

namespace tonemill {

/// The EXR that a picture was read from.
struct ExrOrigin {
  Path path;
  Imf::Header header;  ///< Of the layer's part, with what only the first part says.
  ExrLayer layer;
};

Metadata exr_metadata(const std::shared_ptr<const ExrOrigin>& origin);

/// With no channels. It has the picture's windows and colours, and what still holds of its source's
/// attributes.
Imf::Header exr_header_for(const OutputImage& image);

/// Whether a source's attribute still holds of a new picture, and is not one of those that lay a file out.
bool is_carried_over(const std::string& attribute, const OutputImage& image);

/// Through the library, with any codec, and with the source's other layers if they are to be kept.
void write_exr_by_library(AtomicFile& file, const OutputImage& image, Imf::Header header);

}  // namespace tonemill
