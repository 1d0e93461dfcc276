#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "graph/functions.h"
#include "stages/spatial/lens.h"

// Going down the pyramid and back, with a last blur, gives the lines their width, and a stencil at the bottom
// their length. That blur is round, so within five widths of the light a streak is smoother than its weights.

namespace tonemill::stages {
namespace {

/// Cubic Lagrange weights for the pixels at -1, 0, 1 and 2. Unlike linear ones, they add no width.
std::array<double, 4> cubic_weights(double t) {
  return {-t * (t - 1) * (t - 2) / 6, (t + 1) * (t - 1) * (t - 2) / 2, -(t + 1) * t * (t - 2) / 2,
          (t + 1) * t * (t - 1) / 6};
}

class StencilSum {
 public:
  /// Both halves of a line, a pixel at a time along its nearer axis, to `reach` of this level's pixels.
  void add_line(double radians, double pixel_size, double reach,
                const std::function<double(double)>& weight_at) {
    const double x = std::cos(radians);
    const double y = -std::sin(radians);
    const bool is_flat = std::abs(x) >= std::abs(y);
    const double stride = 1 / std::max(std::abs(x), std::abs(y));
    const int count = static_cast<int>(reach / stride);
    for (int along = -count; along <= count; ++along) {
      const double weight =
          along == 0 ? 0 : weight_at(std::abs(along) * stride * pixel_size) * stride * pixel_size;
      const double across = along * (is_flat ? y / x : x / y);
      int pixel = static_cast<int>(std::floor(across)) - 1;
      for (const double share : cubic_weights(across - std::floor(across))) {
        if (weight > 0 && std::abs(share) > 1e-9)
          add(is_flat ? along : pixel, is_flat ? pixel : along, weight * share);
        ++pixel;
      }
    }
  }

  void add(int x, int y, double weight) {
    weights_[{y, x}] += weight;
    total += weight;
  }

  [[nodiscard]] Stencil stencil() const {
    Stencil result;
    for (const auto& [place, weight] : weights_)
      result.taps.push_back({place.second, place.first, static_cast<float>(weight)});
    return result;
  }

  double total = 0;

 private:
  std::map<std::pair<int, int>, double> weights_;
};

}  // namespace

LensKernel streak_kernel(Extent extent, const Lines& lines, const Falloff& falloff) {
  int base = 1;
  while (lens_pyramid.sigma_pixels(base + 1) <= lines.sigma_pixels) ++base;
  const double length = falloff.length_pixels;
  const double reach = falloff.reach(std::ldexp(1.0 * extent.width * extent.height, -2 * base));

  std::vector<StencilSum> sums(base);
  for (int level = base; level == base || std::ldexp(0.75 * reach, level - 1) < length; ++level) {
    const double pixel_size = std::ldexp(1, level);
    const auto within = [&](double d, double limit) { return std::clamp(4 * (1 - d / limit), 0.0, 1.0); };
    const auto weight_at = [&](double d) {
      const double nearer_levels = level == base ? 0 : within(d, reach * pixel_size / 2);
      return falloff.weight_at(d) * (within(d, reach * pixel_size) - nearer_levels);
    };
    StencilSum& sum = sums.emplace_back();
    for (int line = 0; line < lines.count; ++line) {
      const double turns = lines.rotation_degrees / 180 + 1.0 * line / lines.count;
      sum.add_line(turns * std::numbers::pi, pixel_size, std::min(reach, length / pixel_size + 8), weight_at);
    }
  }
  double in_core = falloff.energy;
  for (const StencilSum& sum : sums) in_core -= sum.total;
  sums[base].add(0, 0, in_core);

  const auto term = [=](Plan& plan, int level, const Raster& own) -> Value {
    if (level < base) return 0;
    return plan
        .convolve(level == base ? lens_pyramid.widened(plan, own, level, lines.sigma_pixels) : own,
                  sums[level].stencil())
        .pixel;
  };
  std::vector<Value> shares(sums.size());
  shares[base] = sums[base].total;
  return {term, shares};
}

}  // namespace tonemill::stages
