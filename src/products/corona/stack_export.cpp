#include "products/corona/stack_export.h"

#include <algorithm>
#include <set>
#include <sstream>

namespace tonemill {

CoronaOperator::Field field_of(const OperatorMapping::Field& mapping, const Step& step) {
  const Arguments& args = step.args;
  CoronaOperator::Field field{mapping.name, mapping.type};
  if (mapping.key == "corona_path") {
    // Corona's own path stays for as long as it names the same file.
    field.text = args.text_or("corona_path", "");
    const Path file = args.text_or("file", "");
    if (!file.empty() && !lower_case(field.text).ends_with(lower_case(file.filename().string())))
      field.text = with_forward_slashes(absolute_path(file));
  } else if (mapping.key == "space") {
    if (args.text("space") == "linear") fail("Corona's file has no field for a LUT in linear space");
    field.numbers = {args.text("space") == "log" ? 1.0 : 0.0};
  } else {
    field.numbers = std::holds_alternative<Numbers>(args[mapping.key]) ? args.numbers(mapping.key)
                                                                       : Numbers{args.number(mapping.key)};
  }
  return field;
}

namespace {

/// Only a stack that Corona wrote tells how these are stored, so the operator is taken from there.
CoronaOperator operator_from_base(const Step& step, const OperatorMapping& mapping,
                                  const CoronaOperator& wanted, const std::vector<CoronaOperator>& base) {
  const auto can_serve = [&](const CoronaOperator& op) {
    return op.name == mapping.name && !op.stored_types.empty() && op.undecoded.empty();
  };
  auto found = std::ranges::find_if(
      base, [&](const CoronaOperator& op) { return can_serve(op) && op.entity == wanted.entity; });
  if (found == base.end()) found = std::ranges::find_if(base, can_serve);
  if (found == base.end())
    fail({"name settings that Corona wrote with that operator as", {"base"}},
         "the types by which Corona stores its {} operator are not published", mapping.name);

  CoronaOperator op = *found;
  op.entity = wanted.entity;
  op.id = wanted.id;
  const bool is_plain = bytes_of_fields(op.fields) == op.stored_fields;
  for (std::size_t i = 0; i < mapping.fields.size(); ++i) {
    const CoronaOperator::Field* field = field_for(*found, mapping, i);
    Numbers stored = field != nullptr ? field->numbers : Numbers();
    Numbers numbers = wanted.fields[i + 1].numbers;
    for (Numbers* list : {&stored, &numbers}) std::ranges::transform(*list, list->begin(), shortest);
    if (stored.size() == 1 && numbers == Numbers(3, numbers.at(0))) numbers.resize(1);
    if (numbers == stored) continue;
    if (mapping.name == "Curves")
      fail(
          "Corona keeps 16 bytes beside a curve's points whose meaning is not known, so changed points "
          "cannot be written");
    if (!is_plain || numbers.size() != stored.size())
      fail("Corona's field for {} cannot hold this value", mapping.fields[i].key);
    op.fields[field - found->fields.data()].numbers = numbers;
  }
  if (is_plain) op.stored_fields = bytes_of_fields(op.fields);
  op.stored_fields.at(0) = step.enabled ? 1 : 0;
  return op;
}

}  // namespace

CoronaOperator operator_of(const Step& step, const std::vector<CoronaOperator>& base, Names& assumed) {
  const auto mapping = std::ranges::find_if(operator_mappings(), [&](const OperatorMapping& each) {
    return "corona." + each.stage == step.stage->type;
  });
  if (mapping == operator_mappings().end())
    fail({"otherwise, leave it out with", {"set", step.id + ".enabled=false"}},
         "Corona has no such operator, so bake it to a LUT for corona.lut");
  if (!step.input.empty()) fail("Corona's operators each read the one before");
  if (mapping->schema == OperatorMapping::Schema::assumed) assumed.push_back(mapping->name);
  CoronaOperator op{mapping->name};
  std::istringstream(step.args.text_or("tag", "")) >> op.entity >> op.id;
  if (mapping->has_switch) op.fields.push_back({"enabled", "bool", {step.enabled ? 1.0 : 0.0}});
  for (const OperatorMapping::Field& field : mapping->fields) op.fields.push_back(field_of(field, step));
  return mapping->schema == OperatorMapping::Schema::unknown ? operator_from_base(step, *mapping, op, base)
                                                             : op;
}

void number_operators(std::vector<CoronaOperator>& stack) {
  std::set<std::uint64_t> used{0};
  std::uint64_t next = 1000000;
  for (CoronaOperator& op : stack) {
    if (used.insert(op.entity).second) continue;
    while (std::ranges::count(stack, next, &CoronaOperator::entity) > 0) ++next;
    used.insert(op.entity = next);
    op.id = static_cast<std::int32_t>(next * 2654435761U);
  }
}

}  // namespace tonemill
