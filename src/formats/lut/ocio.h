#pragma once

// All that we ask of OpenColorIO. Its transforms become a `Lut`, so that every back end can run them.

#include <functional>
#include <span>

#include "core/files.h"
#include "core/lut.h"

namespace tonemill {

Lut read_lut_with_ocio(const Path& path);

struct OcioTransform {
  /// The library itself, on RGB triples in place.
  std::function<void(std::span<float>)> apply;
  /// Step for step, unless it mixes channels in a way that only a cube can hold.
  std::optional<Lut> in_steps;
  Names files;  ///< Those that the config names for it.

  /// The whole transform as one cube, for light from 0 up.
  [[nodiscard]] Lut sampled(int size) const;
};

/// The view must name its config. Fills in its other defaults.
OcioTransform open_ocio_view(OcioView& view);

/// The Common LUT Format, for a shaper, if any, and a cube.
std::string clf_text(const std::optional<Lut::Log>& shaper, const Table& cube, const Names& comments);

}  // namespace tonemill
