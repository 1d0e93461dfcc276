#include <algorithm>
#include <limits>
#include <map>
#include <optional>

#include "backends/cpu/curve.h"
#include "backends/cpu/program.h"
#include "backends/sums.h"

namespace tonemill::cpu {
namespace {

using Kind = Instruction::Kind;

struct Limits {
  std::optional<Value> low, high;
};

/// Emits what the outputs need, each result in a register of its own.
class Compiler : Sums {
 public:
  using Sums::Sums;

  Program run() && {
    for (const int output : graph_.outputs) program_.outputs.push_back(register_of(output));
    program_.constants = Graph(constants_);
    return std::move(program_);
  }

 private:
  [[nodiscard]] bool is_limit(int step) const {
    return (op(step) == Op::min || op(step) == Op::max) && varying_arg(step) >= 0;
  }

  int register_of(int step) {
    if (const auto known = registers_.find(step); known != registers_.end()) return known->second;
    const int emitted = emit(step);
    return registers_[step] = emitted;
  }

  int emit(int step) {
    if (!varies(step)) return fill(value(step));
    if (op(step) == Op::read) return input_register(value(step).node());
    if (op(step) == Op::channel) return register_of(arg(step, 0)) + value(step)->channel;
    if (is_curve(step)) return emit_curve(step);
    if (is_limit(step)) return emit_clamp(step);
    if (is_linear(step)) return emit_sum(expand(step), {});
    Instruction instruction{.node = value(step)};
    for (int a = 0; a < graph_.steps[step].arg_count(); ++a)
      instruction.in.push_back(register_of(arg(step, a)));
    return append(instruction);
  }

  int fill(const Value& constant) {
    return append({.kind = Kind::fill, .constants = add_constants({constant})});
  }

  int emit_clamp(int step) {
    Limits limits;
    if (op(step) == Op::min) {
      limits.high = fixed_arg(step);
      step = varying_arg(step);
      if (op(step) != Op::max || !is_limit(step) || !is_private(step)) return emit_sum(operand(step), limits);
    }
    limits.low = fixed_arg(step);
    return emit_sum(operand(varying_arg(step)), limits);
  }

  int emit_sum(const Sum& sum, const Limits& limits) {
    if (sum.factors.empty()) return append_sum({{fill(0), 0}}, {}, sum.offset, limits);
    std::vector<std::pair<int, Value>> terms(sum.factors.begin(), sum.factors.end());
    const auto product =
        std::ranges::find_if(terms, [&](const auto& term) { return is_product(term.first); });
    std::optional<int> other_factor;
    if (product != terms.end()) {
      std::iter_swap(terms.begin(), product);
      other_factor = register_of(arg(terms[0].first, 1));
      terms[0].first = arg(terms[0].first, 0);
    }
    for (auto& term : terms) term.first = register_of(term.first);
    while (terms.size() > max_terms) {
      const int partial = append_sum({terms.end() - max_terms, terms.end()}, {}, 0, {});
      terms.resize(terms.size() - max_terms);
      terms.emplace_back(partial, 1);
    }
    return append_sum(terms, other_factor, sum.offset, limits);
  }

  int append_sum(const std::vector<std::pair<int, Value>>& terms, std::optional<int> other_factor,
                 const Value& offset, const Limits& limits) {
    constexpr double endless = std::numeric_limits<double>::infinity();
    Instruction instruction{
        .kind = Kind::sum,
        .constants = add_constants({offset, limits.low.value_or(-endless), limits.high.value_or(endless)}),
        .has_product = other_factor.has_value(),
        .is_clamped = limits.low || limits.high};
    for (const auto& [in, factor] : terms) {
      instruction.in.push_back(in);
      add_constants({factor});
    }
    if (other_factor) instruction.in.push_back(*other_factor);
    return append(instruction);
  }

  int emit_curve(int step) {
    const int root = curve_roots_[step];
    const Value function = substitute(graph_, step, root, read_channel(0, 0));
    // The three channels usually share one function, and so one table.
    const auto [entry, is_new] = curves_.emplace(functions_.add(function), program_.curves.size());
    if (is_new) program_.curves.push_back(std::make_shared<Program::Curve>(function));
    const int curve = entry->second;
    return append({.kind = Kind::curve, .in = {register_of(root)}, .curve = curve});
  }

  int input_register(const Node& read) {
    auto input = std::ranges::find(program_.inputs, read.index, &Program::Input::layer);
    if (input == program_.inputs.end()) input = program_.inputs.insert(input, {read.index});
    return input->registers[read.channel] = program_.register_count++;
  }

  int add_constants(const std::vector<Value>& values) {
    constants_.insert(constants_.end(), values.begin(), values.end());
    return static_cast<int>(constants_.size() - values.size());
  }

  int append(Instruction instruction) {
    for (int c = 0; c < instruction.node->width; ++c) instruction.out.push_back(program_.register_count++);
    program_.instructions.push_back(instruction);
    return instruction.out[0];
  }

  std::map<int, int> registers_;

  Graph functions_;
  std::map<int, int> curves_;
  std::vector<Value> constants_;
  Program program_;
};

/// For each register, the instruction after which it is dead, if it ever is.
std::vector<const Instruction*> last_uses(const Program& program) {
  std::vector<const Instruction*> last_use(program.register_count);
  for (const Instruction& instruction : program.instructions) {
    for (const int in : instruction.in) last_use[in] = &instruction;
  }
  for (const int output : program.outputs) last_use[output] = nullptr;
  // Inputs may be the image itself, so nothing may write there.
  for (const Program::Input& input : program.inputs) {
    for (const int name : input.registers) {
      if (name >= 0) last_use[name] = nullptr;
    }
  }

  return last_use;
}

/// Lets results share registers once they are dead, so that a strip's work stays in the cache.
void reuse_registers(Program& program) {
  std::vector<const Instruction*> last_use = last_uses(program);
  std::vector<int> renamed(program.register_count);
  std::vector<int> spare;
  program.register_count = 0;
  const auto assign = [&](int& name) {
    if (spare.empty()) spare.push_back(program.register_count++);
    name = renamed[name] = spare.back();
    spare.pop_back();
  };
  for (Program::Input& input : program.inputs) {
    for (int& name : input.registers) {
      if (name >= 0) assign(name);
    }
  }
  for (Instruction& instruction : program.instructions) {
    const bool in_place = instruction.kind != Kind::curve;  // A curve goes back to its input where it missed.
    if (!in_place) assign(instruction.out[0]);
    for (int& in : instruction.in) {
      if (last_use[in] == &instruction) {
        spare.push_back(renamed[in]);
        last_use[in] = nullptr;
      }
      in = renamed[in];
    }
    if (in_place) std::ranges::for_each(instruction.out, assign);
  }
  for (int& output : program.outputs) output = renamed[output];
}

}  // namespace

Program compile(const std::vector<Value>& expression, Optimisations optimisations) {
  const Graph graph(scalarise(expression));
  const std::vector<int> roots = optimisations.fit_curves
                                     ? find_curves(graph, {.with_uniforms = optimisations.fit_live_curves})
                                     : no_curves(graph);
  Program program = Compiler(graph, roots, optimisations.merge_sums).run();
  reuse_registers(program);
  return program;
}

}  // namespace tonemill::cpu
