#pragma once

// The render elements of a Corona EXR or CXR.

#include <string>
#include <vector>

#include "formats/image_file.h"

namespace tonemill {

inline constexpr const char* corona_weights_channel = "CORONA_FB_WEIGHTS";

struct Element {
  std::string name;
  std::string layer;
  std::string type = {};
  bool is_tone_mapped = false;
  bool is_beauty = false;
  bool is_alpha = false;  ///< It is its layer's alpha, as a grey picture.

  [[nodiscard]] bool is_light() const;
  [[nodiscard]] bool is_light_mix() const;
};

inline bool is_corona_file(const ImageFile& file) { return !file.attributes.empty(); }
bool is_corona_file(const Path& path);

/// The beauty and Alpha first, and without the denoiser's buffers. For a file that has no list of them, its
/// layers.
std::vector<Element> elements_of(const ImageFile& file);

}  // namespace tonemill
