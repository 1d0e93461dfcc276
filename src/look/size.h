#pragma once

#include <optional>
#include <string_view>

#include "core/image.h"

namespace tonemill {

/// The size that a picture is wanted at. A side that is not given keeps the shape.
struct SizeRequest {
  std::optional<double> width = {};
  std::optional<double> height = {};
  double scale = 1;

  /// 1920x1080, 1920, x1080 or 50%.
  static SizeRequest parse(std::string_view typed);
  bool operator==(const SizeRequest&) const = default;

  [[nodiscard]] Extent of(Extent extent) const;
};

/// One side grows, so that nothing is lost.
Extent with_square_pixels(Extent extent, double pixel_aspect);

}  // namespace tonemill
