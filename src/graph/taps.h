#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace tonemill {

/// A linear filter along one axis: each output is a weighted sum of a run of inputs. Edges are already
/// folded into the weights, so a back end never reads outside the image.
class Taps {
 public:
  struct Tap {
    int input;  ///< Past an edge, the edge.
    double weight;
  };

  explicit Taps(int input_size) : input_size_(input_size) {}

  /// Each output is the mean of the inputs that it covers.
  static Taps box(int input_size, int output_size);

  /// Each output is a triangle's mean of the inputs around it. No weight is negative, so nothing rings.
  static Taps tent(int input_size, int output_size);

  struct Offset {
    double output_pixels;
    double weight;
  };

  /// Linear reads, as a GPU's sampler makes them, at offsets from each output's centre.
  static Taps bilinear(int input_size, int output_size, const std::vector<Offset>& offsets = {{0, 1}});

  static constexpr double gaussian_reach_sigmas = 3.6;  // Leaves out 0.03 % of the light.

  /// A blur, mirrored at the edges, which then neither darken nor gain light.
  static Taps gaussian(int size, double sigma_pixels);

  /// With output i centred on input `first_centre + i * spacing`, and zero outside the input.
  static Taps gaussian(int input_size, int output_size, double first_centre, double spacing,
                       double sigma_input_pixels);

  void add_output(const std::vector<Tap>& taps);

  [[nodiscard]] std::string digest() const;
  [[nodiscard]] int input_size() const { return input_size_; }
  [[nodiscard]] int output_size() const { return static_cast<int>(first_.size()); }
  [[nodiscard]] int first(int output) const { return first_[output]; }
  [[nodiscard]] std::span<const float> weights(int output) const {
    return {weights_.data() + starts_[output], starts_[output + 1] - starts_[output]};
  }

  /// The most that any output has.
  [[nodiscard]] int most_weights() const;

  /// The first input that a run of outputs reads, and the one past the last.
  [[nodiscard]] std::pair<int, int> inputs_of(int output, int count) const {
    std::pair<int, int> span{input_size_, 0};
    for (int i = output; i < output + count; ++i) {
      span = {std::min(span.first, first_[i]),
              std::max(span.second, first_[i] + static_cast<int>(weights(i).size()))};
    }
    return span;
  }

 private:
  int input_size_;
  std::vector<int> first_;
  std::vector<std::size_t> starts_{0};
  std::vector<float> weights_;
};

}  // namespace tonemill
