#pragma once

// How far two sets of colours lie apart, and colours to ask that of.

#include <functional>
#include <string>
#include <vector>

#include "core/image.h"
#include "core/signal.h"
#include "graph/value.h"

namespace tonemill {

struct Spread {
  double mean = 0;
  double percentile_99 = 0;
  double worst = 0;

  static Spread of(std::vector<float> errors);
  [[nodiscard]] std::string describe() const;
};

/// Seeded: from 12 stops below mid grey to 12 above, and from grey to pure primaries.
Image scene_test_colours();
/// Seeded, and even over the cube from 0 to 1.
Image code_test_colours();

/// A formula of the images' colours, which are of one size, as planar floats.
Image compute(const std::vector<Image>& images,
              const std::function<Value(const std::vector<Value>&)>& formula);
Image compute(const Image& image, const std::function<Value(const Value&)>& formula);

/// The first channel of planar floats.
std::vector<float> samples_of(const Image& image);

/// ΔE ITP of ITU-R BT.2124, in which 1 is just noticeable. SDR white counts as 100 cd/m².
Value delta_e_itp(const Value& a, const Value& b, const Signal& signal);

struct Difference {
  Spread delta_e;
  Spread codes;  ///< Of each colour's worst channel.
};

Difference difference_between(const Image& a, const Image& b, const Signal& signal, double max_code);

}  // namespace tonemill
