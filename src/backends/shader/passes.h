#pragma once

// A plan, split into passes that each write one image. Vulkan's kernels and exported effects are both these.

#include <map>
#include <vector>

#include "backends/taps.h"
#include "graph/plan.h"

namespace tonemill::shader {

/// An image on a device, with one channel or four.
struct Surface {
  Extent extent;
  Sample sample = Sample::f32;
  int channel_count = 4;

  /// One that is not is computed where it is read.
  [[nodiscard]] bool is_stored() const { return extent.width > 0; }
  [[nodiscard]] std::size_t bytes() const {
    return size_of(sample) * channel_count * extent.width * extent.height;
  }
};

struct Pass {
  enum class Work { copy, filter, filter_down, filter_across, convolve };

  int layer;
  Work work;
  std::optional<int> input;  ///< A surface. With none, it takes the layer's expression.
  int target;
};

struct Passes {
  std::vector<Surface> surfaces;  ///< The first ones are the plan's layers.
  std::vector<Pass> list;
  std::map<int, Resample> filters;  ///< By layer.
};

Passes split_into_passes(const Plan& plan);

}  // namespace tonemill::shader
