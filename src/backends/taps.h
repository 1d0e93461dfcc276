#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "graph/filter.h"

namespace tonemill {

/// A kernel's weights for one size: each output is a weighted sum of a run of inputs. Edges are already
/// folded into the weights, so a back end never reads outside the image.
class Taps {
 public:
  struct Tap {
    int input;  ///< Past an edge, the edge.
    double weight;
  };

  explicit Taps(int input_size) : input_size_(input_size) {}

  /// Its taps lie among the `count` inputs from `offset`.
  void add_output(const std::vector<Tap>& taps, int offset, int count);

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

/// A filter as weights.
struct Resample {
  /// Of an image that wraps, the columns that `across` expects again beyond each edge: a multiple of 16.
  int wrap_margin;
  Taps across;
  Taps down;

  static Resample of(const Filter& filter);

  /// The column of the image that an input of `across` stands for.
  [[nodiscard]] int column_of(int input) const {
    const int width = across.input_size() - 2 * wrap_margin;
    return ((input - wrap_margin) % width + width) % width;
  }
};

}  // namespace tonemill
