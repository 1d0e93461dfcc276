#pragma once

#include <functional>
#include <optional>

#include "backends/shader/language.h"
#include "graph/graph.h"

namespace tonemill::shader {

/// Prints a graph's steps as statements. What is used once is written where it is used.
class Printer {
 public:
  /// Text for a step that the printer should not look into, such as a read or a uniform.
  using Leaf = std::function<std::optional<std::string>(int step)>;
  /// Defines, and names, the function from an index to that entry of a table.
  using TableEntry = std::function<std::string(const SharedTable&)>;

  Printer(const Graph& graph, Functions& functions, Leaf leaf, TableEntry table_entry);

  /// An expression for a step, after adding to `body` what it needs.
  std::string expression(int step);
  /// The same, always as a variable.
  std::string variable(int step);

  std::string body;

 private:
  struct Text {
    std::string code;
    int precedence = 3;  ///< 1 for a sum, 2 for a product.
  };

  const Text& text_of(int step);
  Text print(int step);
  std::string operand(int step, int least_precedence);
  std::string call(const std::string& function, int step, bool stretch);

  const Graph& graph_;
  Functions& functions_;
  Leaf leaf_;
  TableEntry table_entry_;
  std::vector<int> uses_;
  std::vector<std::optional<Text>> texts_;
  int variable_count_ = 0;
};

}  // namespace tonemill::shader
