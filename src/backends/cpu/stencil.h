#pragma once

#include <functional>
#include <vector>

#include "core/image.h"
#include "graph/plan.h"

namespace tonemill::cpu {

/// The zeros that a stencil's input needs on its left and on its right.
inline constexpr int stencil_margin = 64;

/// A stencil's input. Glare's is mostly black, so it knows which runs of its rows can be skipped.
class StencilInput {
 public:
  StencilInput(Extent extent, int channel_count);

  /// Has `fill` write some rows. Different rows can be filled at once.
  void fill_rows(int y, int count, const std::function<void(const Image&)>& fill);

  /// For each row, 1 if the `stencil_margin` pixels from column `x` may hold light. Null if they lie outside.
  [[nodiscard]] const std::uint8_t* lit_rows(int x) const {
    if (x <= -stencil_margin || x >= image.extent.width) return nullptr;
    return &lit_[std::size_t{1} * ((x + stencil_margin) / stencil_margin) * image.extent.height];
  }

 private:
  Image padded_;
  std::vector<std::uint8_t> lit_;  ///< For each pair of neighbouring runs, a column.

 public:
  const Image image;
};

/// Fills `to`, from `Image::planar`, with the rows from `top` down.
void apply_stencil(const Stencil& stencil, const StencilInput& from, int top, const Image& to);

}  // namespace tonemill::cpu
