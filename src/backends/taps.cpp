#include "backends/taps.h"

#include <cmath>
#include <map>

namespace tonemill {
namespace {

using TapList = std::vector<Taps::Tap>;

TapList normalised(TapList taps) {
  double total = 0;
  for (const Taps::Tap& tap : taps) total += tap.weight;
  for (Taps::Tap& tap : taps) tap.weight /= total;
  return taps;
}

/// A kernel's taps along one axis. They may lie past its ends.
class Axis {
 public:
  Axis(const Kernel& kernel, int input_size, int output_size, bool wraps)
      : kernel_(kernel), input_size_(input_size), output_size_(output_size), wraps_(wraps) {}

  TapList taps_of(int output) {
    return std::visit([&](const auto& kernel) { return taps_of(output, kernel); }, kernel_);
  }

 private:
  [[nodiscard]] double scale() const { return static_cast<double>(input_size_) / output_size_; }

  [[nodiscard]] TapList taps_of(int output, const Box& /*box*/) const {
    const double from = output * scale();
    const double to = std::min<double>(from + scale(), input_size_);
    TapList taps;
    for (int input = static_cast<int>(from); input < to; ++input)
      taps.push_back({input, (std::min<double>(input + 1, to) - std::max<double>(input, from)) / scale()});
    return taps;
  }

  [[nodiscard]] TapList taps_of(int output, const Tent& /*tent*/) const {
    const double reach = std::max(scale(), 1.0);
    const double centre = (output + 0.5) * scale() - 0.5;
    TapList taps;
    for (int input = static_cast<int>(std::floor(centre - reach)) + 1; input < centre + reach; ++input)
      taps.push_back({input, reach - std::abs(input - centre)});
    return normalised(std::move(taps));
  }

  [[nodiscard]] TapList taps_of(int output, const Bilinear& bilinear) const {
    TapList taps;
    for (const auto& [offset, weight] : bilinear.offsets) {
      const double position = (output + 0.5 + offset) * input_size_ / output_size_ - 0.5;
      const int left = static_cast<int>(std::floor(position));
      taps.push_back({left, weight * (left + 1 - position)});
      if (position > left) taps.push_back({left + 1, weight * (position - left)});
    }
    return taps;
  }

  TapList taps_of(int output, const Gaussian& gaussian) {
    const double spanning = static_cast<double>(input_size_ - 2 * gaussian.input_margin) /
                            (output_size_ - 2 * gaussian.output_margin);
    const double spacing = gaussian.spacing > 0 ? gaussian.spacing : spanning;
    const double centre = (output - gaussian.output_margin + 0.5) * spacing - 0.5 + gaussian.input_margin;
    const double whole = std::floor(centre);
    TapList taps = gaussian_at_phase(centre - whole, gaussian.sigma_input_pixels);
    for (Taps::Tap& tap : taps) {
      tap.input += static_cast<int>(whole);
      if (wraps_ || (tap.input >= 0 && tap.input < input_size_)) continue;
      if (gaussian.outside == Gaussian::Outside::black) {
        tap.weight = 0;
      } else {
        const int folded = (tap.input % (2 * input_size_) + 2 * input_size_) % (2 * input_size_);
        tap.input = std::min(folded, 2 * input_size_ - 1 - folded);
      }
    }
    return taps;
  }

  const TapList& gaussian_at_phase(double centre, double sigma) {
    TapList& taps = gaussians_by_phase_[centre];
    if (!taps.empty()) return taps;
    const double reach = std::max(Gaussian::reach_sigmas * sigma, 1.0);
    for (int input = static_cast<int>(std::ceil(centre - reach)); input <= centre + reach; ++input)
      taps.push_back({input, std::exp(-0.5 * std::pow((input - centre) / sigma, 2))});
    return taps = normalised(std::move(taps));
  }

  const Kernel& kernel_;
  int input_size_;
  int output_size_;
  bool wraps_;
  std::map<double, TapList> gaussians_by_phase_;
};

int margin_to_wrap(Axis& axis, int input_size, int output_size) {
  int beyond = 0;
  for (const int output : {0, output_size - 1}) {
    for (const Taps::Tap& tap : axis.taps_of(output))
      beyond = std::max({beyond, -tap.input, tap.input + 1 - input_size});
  }
  return (beyond + 15) / 16 * 16;
}

}  // namespace

Resample Resample::of(const Filter& filter) {
  const auto [width, height] = filter.from.extent;
  Axis across(filter.across, width, filter.to.width, filter.from.wraps);
  const int margin = filter.from.wraps ? margin_to_wrap(across, width, filter.to.width) : 0;
  Resample result{margin, Taps(width + 2 * margin), Taps(height)};
  for (int x = 0; x < filter.to.width; ++x) {
    TapList taps = across.taps_of(x);
    for (Taps::Tap& tap : taps) tap.input += margin;
    result.across.add_output(taps, 0, width + 2 * margin);
  }

  const int input_rows = height / filter.from.stacked;
  const int output_rows = filter.to.height / filter.from.stacked;
  Axis down(filter.down, input_rows, output_rows, false);
  for (int y = 0; y < filter.to.height; ++y)
    result.down.add_output(down.taps_of(y % output_rows), y / output_rows * input_rows, input_rows);
  return result;
}

int Taps::most_weights() const {
  std::size_t most = 0;
  for (int i = 0; i < output_size(); ++i) most = std::max(most, weights(i).size());
  return static_cast<int>(most);
}

void Taps::add_output(const std::vector<Tap>& taps, int offset, int count) {
  const auto inside = [&](const Tap& tap) { return std::clamp(tap.input, 0, count - 1); };
  const auto [low, high] = std::ranges::minmax(taps, {}, &Tap::input);
  std::vector<double> run(inside(high) - inside(low) + 1);
  for (const Tap& tap : taps) run[inside(tap) - inside(low)] += tap.weight;
  first_.push_back(offset + inside(low));
  weights_.insert(weights_.end(), run.begin(), run.end());
  starts_.push_back(weights_.size());
}

}  // namespace tonemill
