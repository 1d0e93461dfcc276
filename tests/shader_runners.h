#pragma once

// Runs exported shaders as an engine would, with their tables bound as textures.

#include <string>
#include <vector>

#include "core/image.h"

namespace tonemill::test {

/// Four floats for each colour.
using Quads = std::vector<float>;

/// Binding 0 holds the colours, which `main` replaces, one to a group. The textures follow it.
Quads run_spirv(const std::string& spirv, const Quads& colours, const std::vector<Image>& textures,
                int row_count = 1);

struct WebShader {
  std::string code;
  std::vector<Image> textures;
};

/// A page that runs each on the colours, and logs a line for each: "RESULT", then its numbers or its error.
std::string web_gpu_page(const std::vector<WebShader>& shaders, const Quads& colours);

Quads quads_of(const Image& image);

}  // namespace tonemill::test
