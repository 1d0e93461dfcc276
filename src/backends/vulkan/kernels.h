#pragma once

// A plan as compute shaders. Nothing here calls Vulkan.

#include <string>
#include <vector>

#include "backends/shader/passes.h"
#include "graph/graph.h"

namespace tonemill::vulkan {

inline constexpr int group_width = 32;
inline constexpr int group_height = 8;

using shader::Surface;

/// Its push constants are the addresses of the constants, of the uniforms, and then of its surfaces.
struct Kernel {
  int layer = 0;
  std::string glsl;
  std::vector<int> surfaces;  ///< It writes the first.
  Extent threads;
};

struct Kernels {
  /// The first ones are the plan's layers. One that is computed where it is read has no pixels.
  std::vector<Surface> surfaces;
  std::vector<Kernel> kernels;
  /// Taps, stencils and tables.
  std::vector<float> constants;
  /// Its outputs are what the shaders read as uniforms, so that a live parameter changes no shader.
  Graph uniforms;
};

/// `source_samples` says whether each source comes as halves or as floats.
Kernels make_kernels(const Plan& plan, const std::vector<Sample>& source_samples);

}  // namespace tonemill::vulkan
