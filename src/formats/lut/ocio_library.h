#pragma once

// What the files that call OpenColorIO share.

#include <OpenColorIO/OpenColorIO.h>

#include "core/fail.h"
#include "core/text.h"

namespace tonemill {

namespace ocio = OCIO_NAMESPACE;

template <class Work>
auto with_ocio(const Work& work) {
  ocio::SetLoggingLevel(ocio::LOGGING_LEVEL_NONE);
  try {
    return work();
  } catch (const ocio::Exception& error) {
    if (std::string_view(error.what()).find("is not able to load that config version") !=
        std::string_view::npos)
      fail("the config is too new for this build's OpenColorIO {}; Tonemill's portable Linux archive has 2.5",
           ocio::GetVersion());
    fail("OpenColorIO {}: {}", ocio::GetVersion(), trim(std::string_view(error.what()).substr(0, 400)));
  }
}

/// Null if the config has it under none of the usual names.
inline const char* name_of_linear_rec709(const ocio::Config& config) {
  for (const char* name : {"Linear Rec.709 (sRGB)", "Linear Rec.709", "lin_rec709", "lin_srgb",
                           "Utility - Linear - sRGB", "Linear BT.709", "linear"}) {
    if (config.getColorSpace(name)) return name;
  }
  return nullptr;
}

}  // namespace tonemill
