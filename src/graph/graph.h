#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "graph/value.h"

namespace tonemill {

inline constexpr int max_args = 4;

/// Expressions laid out in the order of their evaluation, with equal parts merged.
class Graph {
 public:
  struct Step {
    Value value;
    std::array<int, max_args> args;  ///< Earlier steps; as many as the value has arguments.

    [[nodiscard]] int arg_count() const { return static_cast<int>(value->args.size()); }
  };

  Graph() = default;
  explicit Graph(const std::vector<Value>& values);

  /// The step that computes `value`. Equal expressions get the same one.
  int add(const Value& root);

  [[nodiscard]] int size() const { return static_cast<int>(steps.size()); }

  /// For each step, how many later ones take it.
  [[nodiscard]] std::vector<int> uses() const;

  std::vector<Step> steps;
  std::vector<int> outputs;  ///< The steps of the values that it was made from.

 private:
  using Key = std::tuple<Op, std::array<int, max_args>, std::uint64_t, int, int, const Table*>;

  std::map<Key, int> step_of_key_;
  std::unordered_map<const Node*, int> step_of_node_;
  std::vector<Value> seen_;  ///< Keeps the addresses above from being used again.
};

/// The channels of `values`, in order, as expressions in which every node but a cube read is a single number.
std::vector<Value> scalarise(const std::vector<Value>& values);

/// Step `step` of a graph as an expression in which step `from` has become `to`.
Value substitute(const Graph& graph, int step, int from, const Value& to);

}  // namespace tonemill
