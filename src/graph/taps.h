#pragma once

#include <span>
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

  void add_output(const std::vector<Tap>& taps);

  [[nodiscard]] int input_size() const { return input_size_; }
  [[nodiscard]] int output_size() const { return static_cast<int>(first_.size()); }
  [[nodiscard]] int first(int output) const { return first_[output]; }
  [[nodiscard]] std::span<const float> weights(int output) const {
    return {weights_.data() + starts_[output], starts_[output + 1] - starts_[output]};
  }

 private:
  int input_size_;
  std::vector<int> first_;
  std::vector<std::size_t> starts_{0};
  std::vector<float> weights_;
};

}  // namespace tonemill
