#pragma once

// Small jobs on the pixels that go to the page.

#include "engine/pipeline.h"

namespace tonemill::page {

/// The pixels that a range of shares touches: the first, and how many.
std::pair<int, int> pixels_between(double from, double to, int size);

/// With its longer side at about that many pixels, from a part of its rows. Its samples stay in their own
/// encoding.
Scene small_copy_of(const Scene& scene, int side_pixels);

/// Paints a view red wherever a pixel under it has a channel at `top`, and blue where most are black. The
/// view starts at `corner` of the picture when that is `scaled`. Returns the share of the picture that is at
/// the top.
double mark_clipping(const OutputImage& codes, double top, const Image& rgba, std::array<int, 2> corner,
                     Extent scaled);

}  // namespace tonemill::page
