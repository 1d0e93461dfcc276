#include "graph/taps.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/digest.h"

namespace tonemill {

namespace {

/// Normalised Gaussian taps, worked out once for each position between pixels.
class GaussianTaps {
 public:
  explicit GaussianTaps(double sigma) : sigma_(sigma) {}

  std::vector<Taps::Tap> around(double centre) {
    const double whole = std::floor(centre);
    std::vector<Taps::Tap>& known = by_phase_[centre - whole];
    if (known.empty()) known = at_phase(centre - whole);
    std::vector<Taps::Tap> taps = known;
    for (Taps::Tap& tap : taps) tap.input += static_cast<int>(whole);
    return taps;
  }

 private:
  [[nodiscard]] std::vector<Taps::Tap> at_phase(double centre) const {
    const double reach = std::max(Taps::gaussian_reach_sigmas * sigma_, 1.0);
    std::vector<Taps::Tap> taps;
    double total = 0;
    for (int input = static_cast<int>(std::ceil(centre - reach)); input <= centre + reach; ++input) {
      taps.push_back({input, std::exp(-0.5 * std::pow((input - centre) / sigma_, 2))});
      total += taps.back().weight;
    }
    for (Taps::Tap& tap : taps) tap.weight /= total;
    return taps;
  }

  double sigma_;
  std::map<double, std::vector<Taps::Tap>> by_phase_;
};

}  // namespace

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

Taps Taps::tent(int input_size, int output_size) {
  Taps result(input_size);
  const double spacing = static_cast<double>(input_size) / output_size;
  const double reach = std::max(spacing, 1.0);
  for (int output = 0; output < output_size; ++output) {
    const double centre = (output + 0.5) * spacing - 0.5;
    std::vector<Tap> taps;
    double total = 0;
    for (int input = static_cast<int>(std::floor(centre - reach)) + 1; input < centre + reach; ++input)
      total += taps.emplace_back(Tap{input, reach - std::abs(input - centre)}).weight;
    for (Tap& tap : taps) tap.weight /= total;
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

Taps Taps::gaussian(int size, double sigma_pixels) {
  Taps result(size);
  GaussianTaps gaussian(sigma_pixels);
  for (int output = 0; output < size; ++output) {
    std::vector<Tap> taps = gaussian.around(output);
    for (Tap& tap : taps) {
      if (tap.input >= 0 && tap.input < size) continue;
      const int folded = (tap.input % (2 * size) + 2 * size) % (2 * size);
      tap.input = std::min(folded, 2 * size - 1 - folded);
    }
    result.add_output(taps);
  }
  return result;
}

Taps Taps::gaussian(int input_size, int output_size, double first_centre, double spacing,
                    double sigma_input_pixels) {
  Taps result(input_size);
  GaussianTaps gaussian(sigma_input_pixels);
  for (int output = 0; output < output_size; ++output) {
    std::vector<Tap> taps = gaussian.around(first_centre + output * spacing);
    for (Tap& tap : taps) {
      if (tap.input < 0 || tap.input >= input_size) tap.weight = 0;
    }
    result.add_output(taps);
  }
  return result;
}

int Taps::most_weights() const {
  std::size_t most = 0;
  for (int i = 0; i < output_size(); ++i) most = std::max(most, weights(i).size());
  return static_cast<int>(most);
}

std::string Taps::digest() const {
  return Digest().add(input_size_).add_all(first_).add_all(starts_).add_all(weights_).text();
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
