#include "backends/shader/printer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "backends/shader/instructions.h"
#include "core/text.h"

namespace tonemill::shader {
namespace {

/// Longer expressions get a line of their own.
constexpr std::size_t longest_inline = 44;

bool is_word(const std::string& code) {
  return std::ranges::all_of(code, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '.' || letter == '-';
  });
}

}  // namespace

Printer::Printer(const Graph& graph, Functions& functions, Leaf leaf, TableEntry table_entry)
    : graph_(graph),
      functions_(functions),
      leaf_(std::move(leaf)),
      table_entry_(std::move(table_entry)),
      uses_(graph.uses()),
      texts_(graph.size()) {}

std::string Printer::expression(int step) { return text_of(step).code; }

std::string Printer::variable(int step) {
  std::string code = expression(step);
  if (is_word(code)) return code;
  std::string name = fmt::format("v{}", ++variable_count_);
  body += functions_.declare({functions_.language.type_of(graph_.steps[step].value->width), name, code});
  texts_[step] = {name};
  return name;
}

const Printer::Text& Printer::text_of(int step) {
  if (!texts_[step]) {
    texts_[step] = print(step);
    if (uses_[step] > 1 || texts_[step]->code.size() > longest_inline) variable(step);
  }
  return *texts_[step];
}

std::string Printer::operand(int step, int least_precedence) {
  const Text& text = text_of(step);
  return text.precedence < least_precedence ? "(" + text.code + ")" : text.code;
}

std::string Printer::call(const std::string& function, int step, bool stretch) {
  const Graph::Step& own = graph_.steps[step];
  Names args;
  for (int a = 0; a < own.arg_count(); ++a) {
    const std::string code = expression(own.args[a]);
    args.push_back(stretch && own.value->args[a]->width == 1
                       ? fmt::format(fmt::runtime(functions_.language.splat), code)
                       : code);
  }
  return fmt::format("{}({})", function, join(args));
}

Printer::Text Printer::print(int step) {
  if (const std::optional<std::string> leaf = leaf_(step)) return {*leaf};
  const Graph::Step& own = graph_.steps[step];
  const Node& node = own.value.node();
  const bool is_wide = node.width == 3;
  const auto infix = [&](char sign, int precedence) {
    const std::string left = operand(own.args[0], precedence);
    const std::string right = operand(own.args[1], precedence + 1);
    // Godot 3 would join the two signs into a decrement.
    if (sign == '-' && right.starts_with('-') && is_word(right))
      return Text{left + " + " + right.substr(1), precedence};
    return Text{fmt::format("{} {} {}", left, sign, right), precedence};
  };
  switch (node.op) {
  case Op::constant: return {literal(node.constant)};
  case Op::add: return infix('+', 1);
  case Op::subtract: return infix('-', 1);
  case Op::multiply: return infix('*', 2);
  case Op::divide: return infix('/', 2);
  case Op::channel: return {variable(own.args[0]) + "." + "xyz"[node.channel]};
  case Op::join: return {call(std::string(functions_.language.vector), step, false)};
  case Op::dot: return {call("dot", step, true)};
  case Op::min: return {call("min", step, is_wide)};
  case Op::max: return {call("max", step, is_wide)};
  case Op::abs: return {call("abs", step, false)};
  case Op::floor: return {call("floor", step, false)};
  case Op::exp2: return {call("exp2", step, false)};
  default:
    return {call(define_instruction(functions_, node, node.table ? table_entry_(node.table) : ""), step,
                 is_wide && !is_cube_read(node.op))};
  }
}

}  // namespace tonemill::shader
