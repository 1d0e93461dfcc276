#include "graph/taps.h"

#include <algorithm>
#include <cmath>

namespace tonemill {

Taps Taps::box(int input_size, int output_size) {
  Taps result(input_size);
  const double width = static_cast<double>(input_size) / output_size;
  for (int output = 0; output < output_size; ++output) {
    const double from = output * width;
    const double to = from + width;
    std::vector<Tap> taps;
    for (int input = static_cast<int>(from); input < to; ++input) {
      taps.push_back({input, (std::min<double>(input + 1, to) - std::max<double>(input, from)) / width});
    }
    result.add_output(taps);
  }
  return result;
}

void Taps::add_output(const std::vector<Tap>& taps) {
  const auto inside = [&](const Tap& tap) { return std::clamp(tap.input, 0, input_size_ - 1); };
  const auto [low, high] = std::ranges::minmax(taps, {}, &Tap::input);
  std::vector<double> run(inside(high) - inside(low) + 1);
  for (const Tap& tap : taps) run[inside(tap) - inside(low)] += tap.weight;
  first_.push_back(inside(low));
  weights_.insert(weights_.end(), run.begin(), run.end());
  starts_.push_back(weights_.size());
}

}  // namespace tonemill
