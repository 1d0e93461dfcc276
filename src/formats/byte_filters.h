#pragma once

// The reversible filters that OpenEXR and PNG put in front of deflate.

#include <cstddef>
#include <cstdint>
#include <span>

namespace tonemill {

using Bytes = std::span<std::uint8_t>;
using ConstBytes = std::span<const std::uint8_t>;

/// OpenEXR's ZIP form: even bytes before odd ones, each as a difference from the last. Sizes are even.
void apply_exr_predictor(ConstBytes raw, Bytes predicted);
/// Overwrites `predicted` on the way.
void undo_exr_predictor(Bytes predicted, Bytes raw);

/// PNG's filter 4. With no row above, it equals filter 1.
void paeth_filter(ConstBytes row, ConstBytes above, std::size_t pixel_bytes, std::uint8_t* filtered);

/// Between 16-bit numbers' two byte orders.
void swap_byte_pairs(Bytes bytes);

}  // namespace tonemill
