#include "graph/graph.h"

#include <algorithm>
#include <bit>
#include <span>

namespace tonemill {
namespace {

using Channels = std::array<Value, 3>;

Channels scalar_channels(const Graph::Step& step, const std::vector<Channels>& done) {
  const Node& node = step.value.node();
  const auto arg = [&](int i, int channel) { return done[step.args[i]][channel]; };
  const auto stretched = [](const Value& value) { return Channels{value, value, value}; };
  const auto channel = [&](int c) {
    Node scalar = node;
    for (int i = 0; i < step.arg_count(); ++i) scalar.args[i] = arg(i, c);
    return Value(scalar);
  };
  switch (node.op) {
  case Op::join: return {arg(0, 0), arg(1, 0), arg(2, 0)};
  case Op::channel: return stretched(arg(0, node.channel));
  case Op::dot: return stretched(arg(0, 0) * arg(1, 0) + arg(0, 1) * arg(1, 1) + arg(0, 2) * arg(1, 2));
  case Op::trilinear:
  case Op::tetrahedral: {
    const Value colour = channel(0);
    return {colour[0], colour[1], colour[2]};
  }
  default: return node.width == 1 ? stretched(channel(0)) : Channels{channel(0), channel(1), channel(2)};
  }
}

}  // namespace

Graph::Graph(const std::vector<Value>& values) {
  for (const Value& value : values) outputs.push_back(add(value));
}

// A long look is tens of thousands of nodes deep, which is more than a thread's stack holds. So nothing here
// recurses.
int Graph::add(const Value& root) {
  const auto is_new = [&](const Value& value) { return !step_of_node_.contains(&value.node()); };
  std::vector<Value> waiting;
  if (is_new(root)) waiting.push_back(root);
  while (!waiting.empty()) {
    const Value value = waiting.back();
    if (const auto next = std::ranges::find_if(value->args, is_new); next != value->args.end()) {
      waiting.push_back(*next);
      continue;
    }
    waiting.pop_back();
    Step step{value, {}};
    for (int i = 0; i < step.arg_count(); ++i) step.args[i] = step_of_node_.at(&value->args[i].node());
    const Key key{value->op,    step.args,      std::bit_cast<std::uint64_t>(value->constant),
                  value->index, value->channel, value->table.get()};
    const auto [entry, is_first] = step_of_key_.emplace(key, size());
    if (is_first) steps.push_back(step);
    seen_.push_back(value);
    step_of_node_[&value.node()] = entry->second;
  }
  return step_of_node_.at(&root.node());
}

std::vector<int> Graph::uses() const {
  std::vector<int> counts(steps.size());
  for (const Step& step : steps) {
    for (int a = 0; a < step.arg_count(); ++a) ++counts[step.args[a]];
  }
  return counts;
}

std::vector<Value> scalarise(const std::vector<Value>& values) {
  const Graph graph(values);
  std::vector<Channels> done;
  for (const Graph::Step& step : graph.steps) done.push_back(scalar_channels(step, done));
  std::vector<Value> scalars;
  for (const int output : graph.outputs) {
    scalars.insert(scalars.end(), done[output].begin(),
                   done[output].begin() + graph.steps[output].value->width);
  }
  return scalars;
}

Value substitute(const Graph& graph, int step, int from, const Value& to) {
  std::map<int, Value> done{{from, to}};
  const auto stays = [&](int at) { return at < from || !graph.steps[at].value->varies; };
  const auto is_due = [&](int at) { return !stays(at) && !done.contains(at); };
  const auto rebuilt = [&](int at) { return stays(at) ? graph.steps[at].value : done.at(at); };
  std::vector<int> waiting;
  if (is_due(step)) waiting.push_back(step);
  while (!waiting.empty()) {
    const Graph::Step& old = graph.steps[waiting.back()];
    const std::span args(old.args.data(), old.arg_count());
    if (const auto next = std::ranges::find_if(args, is_due); next != args.end()) {
      waiting.push_back(*next);
      continue;
    }
    Node node = old.value.node();
    std::ranges::transform(args, node.args.begin(), rebuilt);
    done[waiting.back()] = Value(node);
    waiting.pop_back();
  }
  return rebuilt(step);
}

}  // namespace tonemill
