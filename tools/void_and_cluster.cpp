// Writes the levels of the dither mask as a C++ list, by Ulichney's void-and-cluster method (1993).
// The seed is fixed and the energies are integers, so every build makes the same mask.

#include <array>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <random>

namespace {

constexpr int side = 64;
constexpr int pixels = side * side;
constexpr double sigma_pixels = 1.9;

/// Set pixels on a torus, and their blur.
class Pattern {
 public:
  Pattern() {
    for (int i = 0; i < pixels; ++i) {
      const double distance = std::hypot(std::remainder(i % side, side), std::remainder(i / side, side));
      kernel_[i] = std::llround(std::ldexp(std::exp(-0.5 * std::pow(distance / sigma_pixels, 2)), 40));
    }
  }

  [[nodiscard]] bool is_set(int pixel) const { return set_[pixel]; }

  int flip(int pixel) {
    set_[pixel] = !set_[pixel];
    for (int i = 0; i < pixels; ++i) {
      const int offset = (i / side - pixel / side + side) % side * side + (i - pixel + pixels) % side;
      energy_[i] += set_[pixel] ? kernel_[offset] : -kernel_[offset];
    }
    return pixel;
  }

  int clear_tightest_cluster() { return flip(extreme(true)); }
  /// Past half full, the largest void is also the tightest cluster of the unset pixels.
  int fill_largest_void() { return flip(extreme(false)); }

 private:
  [[nodiscard]] int extreme(bool among_set) const {
    int best = -1;
    for (int i = 0; i < pixels; ++i) {
      if (set_[i] != among_set) continue;
      if (best < 0 || (among_set ? energy_[i] > energy_[best] : energy_[i] < energy_[best])) best = i;
    }
    return best;
  }

  std::array<std::int64_t, pixels> kernel_{};
  std::array<std::int64_t, pixels> energy_{};
  std::array<bool, pixels> set_{};
};

std::array<int, pixels> ranks() {
  constexpr int seeds = pixels / 10;
  Pattern start;
  std::mt19937 random(1993);
  for (int placed = 0; placed < seeds;) {
    const int pixel = static_cast<int>(random() % pixels);
    if (start.is_set(pixel)) continue;
    start.flip(pixel);
    ++placed;
  }
  for (bool moved = true; moved;) {
    const int from = start.clear_tightest_cluster();
    moved = start.fill_largest_void() != from;
  }

  std::array<int, pixels> result{};
  Pattern emptying = start;
  for (int rank = seeds - 1; rank >= 0; --rank) result[emptying.clear_tightest_cluster()] = rank;
  for (int rank = seeds; rank < pixels; ++rank) result[start.fill_largest_void()] = rank;
  return result;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::ofstream out(argv[1]);
  for (const int rank : ranks()) out << 256 * rank / pixels << ",\n";
  return out.flush() ? 0 : 1;
}
