#pragma once

#include "backends/cpu/binding.h"

namespace tonemill::cpu {

struct Strip {
  float* const* registers;
  int x;
  int y;
  int count;  ///< Pixels that matter. Instructions run on to the end of a group of vectors.
  /// The next strip's input. Fetched a little with each instruction, its wait hides behind the arithmetic.
  std::span<const std::byte> upcoming = {};
  std::span<const Image> layers =
      {};  ///< By index. Those that are sampled are whole, and from `Image::planar`.

  [[nodiscard]] float* operator[](int name) const { return registers[name]; }
};

/// Runs a program over a strip whose inputs are loaded.
void interpret(const Binding& binding, const Strip& strip);

}  // namespace tonemill::cpu
