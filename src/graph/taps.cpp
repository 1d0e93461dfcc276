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

Taps Taps::bilinear(int input_size, int output_size, const std::vector<Offset>& offsets) {
  Taps result(input_size);
  for (int output = 0; output < output_size; ++output) {
    std::vector<Tap> taps;
    for (const auto& [offset, weight] : offsets) {
      const double position = (output + 0.5 + offset) * input_size / output_size - 0.5;
      const int left = static_cast<int>(std::floor(position));
      taps.push_back({left, weight * (left + 1 - position)});
      if (position > left) taps.push_back({left + 1, weight * (position - left)});
    }
    result.add_output(taps);
  }
  return result;
}

Taps Taps::gaussian(int input_size, int output_size, double sigma_input_pixels) {
  const auto mirrored = [&](int input) {
    const int folded = (input % (2 * input_size) + 2 * input_size) % (2 * input_size);
    return std::min(folded, 2 * input_size - 1 - folded);
  };
  const double reach = std::max(3.6 * sigma_input_pixels, 1.0);  // Leaves out 0.03 % of the light.
  Taps result(input_size);
  for (int output = 0; output < output_size; ++output) {
    const double centre = (output + 0.5) * input_size / output_size - 0.5;
    std::vector<Tap> taps;
    double total = 0;
    for (int input = static_cast<int>(std::ceil(centre - reach)); input <= centre + reach; ++input) {
      taps.push_back({mirrored(input), std::exp(-0.5 * std::pow((input - centre) / sigma_input_pixels, 2))});
      total += taps.back().weight;
    }
    for (Tap& tap : taps) tap.weight /= total;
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
