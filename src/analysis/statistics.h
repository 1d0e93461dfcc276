#pragma once

#include <array>
#include <cstdint>

#include "core/row_source.h"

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

}  // namespace tonemill
