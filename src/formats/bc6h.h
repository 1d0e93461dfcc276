#pragma once

#include <string_view>

#include "core/image.h"

namespace tonemill {

inline constexpr int bc6h_block_side = 4;
inline constexpr int bc6h_block_bytes = 16;

/// Half floats, by the BPTC section of the Khronos Data Format Specification. `blocks` holds them all.
Image decode_bc6h(std::string_view blocks, Extent extent, bool is_signed);

}  // namespace tonemill
