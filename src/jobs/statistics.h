#pragma once

#include <array>
#include <cstdint>

#include "formats/image_file.h"

namespace tonemill {

/// Of the colour samples as stored.
struct Statistics {
  std::array<double, 3> mean{};  ///< Of the finite ones.
  double lowest = 0;
  double highest = 0;
  std::int64_t non_finite = 0;
  std::int64_t negative = 0;
};

Statistics measure(const RowSource& source);

/// The brightest channel of a PQ or HLG picture. Its metadata can be wrong.
double measure_peak_nits(const ImageFile& image);

}  // namespace tonemill
