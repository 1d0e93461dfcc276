#include "formats/orientation.h"

#include <utility>

namespace tonemill {

Orientation Orientation::of_code(unsigned code) {
  if (code > 8) return {};
  return {code >= 5, code == 2 || code == 3 || code == 6 || code == 7, code == 3 || code == 4 || code >= 7};
}

Image Orientation::upright(Image stored) const {
  if (swaps_axes) std::swap(stored.extent.width, stored.extent.height);
  for (int c = 0; c < stored.channel_count; ++c) {
    Channel& channel = stored.channels[c];
    if (swaps_axes) std::swap(channel.pixel_stride_bytes, channel.row_stride_bytes);
    channel.data =
        channel.at(flips_across ? stored.extent.width - 1 : 0, flips_down ? stored.extent.height - 1 : 0);
    if (flips_across) channel.pixel_stride_bytes *= -1;
    if (flips_down) channel.row_stride_bytes *= -1;
  }
  return stored;
}

}  // namespace tonemill
