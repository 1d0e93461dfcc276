#include "formats/corona/coffi.h"

#include <algorithm>
#include <set>

#include "core/text.h"
#include "formats/corona/coffi_container.h"

namespace tonemill {
namespace {

using Field = CoronaOperator::Field;

constexpr std::size_t max_operators = 250;
constexpr std::size_t max_types = 256;
constexpr std::size_t max_fields = 256;
constexpr std::size_t max_name_bytes = 4096;
const std::string base_type = "Chaos.UnaryColorMappingOperator.Data";
const std::string operator_interface = "Chaos.IColorMappingOperator";
const std::string reference_type = "entity<" + operator_interface + ">";

struct TypeDefinition {
  std::string kind;
  std::string format = {};  ///< Or a group's base type.
  std::vector<std::pair<std::string, std::string>> fields = {};
  std::string_view bytes = {};
  std::size_t place = 0;
};

using Schema = std::map<std::string, TypeDefinition>;

std::string read_name(ByteReader& reader) {
  const std::string_view name = read_str(reader);
  if (name.size() > max_name_bytes) reader.refuse("has a name that is too long");
  return std::string(name);
}

Schema read_schema(std::string_view bytes) {
  Schema schema;
  ByteReader list(bytes, "the type definitions");
  for (std::uint64_t count = read_var(list); count > 0; --count) {
    const std::string_view definition = read_str(list);
    ByteReader reader(definition, "a type definition");
    TypeDefinition type{.kind = read_name(reader), .bytes = definition, .place = schema.size()};
    const std::string name = read_name(reader);
    if (type.kind == "group") reader.take(4);
    if (type.kind == "group" || type.kind == "opaque") type.format = read_name(reader);
    for (std::uint64_t fields = type.kind == "group" ? read_var(reader) : 0; fields > 0; --fields) {
      std::string field = read_name(reader);
      const std::string field_type = read_name(reader);
      const std::string form = read_name(reader);
      type.fields.emplace_back(std::move(field),
                               form == "simple" ? field_type : fmt::format("{} of {}", form, field_type));
    }
    schema[name] = type;
  }
  return schema;
}

/// In the blob's order, in which a type follows those that it is made of. A definition of a kind that we do
/// not know still spells out their names.
std::vector<std::pair<std::string, std::string>> types_needed_by(const std::string& name,
                                                                 const Schema& schema) {
  if (schema.size() > max_types) return {};
  std::map<std::size_t, std::pair<std::string, std::string>> needed;
  for (Names waiting{name}; !waiting.empty();) {
    const auto type = schema.find(waiting.back());
    waiting.pop_back();
    if (type == schema.end() ||
        !needed.try_emplace(type->second.place, type->first, type->second.bytes).second)
      continue;
    for (const auto& [other, definition] : schema) {
      if (type->second.bytes.substr(0, max_name_bytes).find(coffi_str(other)) != std::string_view::npos)
        waiting.push_back(other);
    }
  }
  std::vector<std::pair<std::string, std::string>> types;
  types.reserve(needed.size());
  for (const auto& [place, type] : needed) types.push_back(type);
  return types;
}

struct Reference {
  std::string class_name;  ///< Empty for none.
  std::uint64_t entity = 0;
};

Reference read_reference(ByteReader& reader) {
  Reference reference{read_name(reader)};
  if (!reference.class_name.empty()) reference.entity = reader.read<std::uint64_t>();
  return reference;
}

/// Reads an operator's own fields, as far as the schema's kinds are ones that we know.
class FieldReader {
 public:
  FieldReader(const Schema& schema, ByteReader& payload, CoronaOperator& into)
      : schema_(schema), payload_(payload), into_(into) {}

  bool read(const std::string& name, const std::string& type_name) {
    if (++visits_ > max_fields) payload_.refuse("has a type that holds itself, or too many fields");
    if (type_name == base_type) return true;
    const auto type = schema_.find(type_name);
    if (type != schema_.end() && type->second.kind == "opaque")
      return read_opaque({name, type_name}, type->second.format);
    if (type == schema_.end() || type->second.kind != "group") return stop(type_name);
    const TypeDefinition& group = type->second;
    return (group.format.empty() || read(name, group.format)) &&
           std::ranges::all_of(group.fields, [&](const auto& field) {
             return read(name.empty() ? field.first : name + "." + field.first, field.second);
           });
  }

 private:
  bool stop(const std::string& type_name) {
    into_.undecoded = fmt::format("its type '{}' is of a kind that we do not know", excerpt(type_name));
    return false;
  }

  bool read_opaque(Field field, const std::string& format) {
    for (const std::string_view item : split(format, ",")) {
      if (item == "@S") {
        field.text = read_name(payload_);
      } else if (item == "@B") {
        field.numbers.push_back(payload_.u8());
      } else if (item == "@I32" || item == "@F32") {
        field.numbers.push_back(item == "@I32" ? double{1} * payload_.read<std::int32_t>()
                                               : payload_.read<float>());
      } else {
        return stop(field.type);
      }
    }
    into_.fields.push_back(field);
    return true;
  }

  const Schema& schema_;
  ByteReader& payload_;
  CoronaOperator& into_;
  std::size_t visits_ = 0;
};

/// No schema for Curves has been seen. This is the layout that the RenderBatch reader reports.
void read_curves(ByteReader& payload, CoronaOperator& into) {
  into.fields.push_back({"enabled", "bool", {static_cast<double>(payload.u8())}});
  const std::array names{"master", "red", "green", "blue"};
  const std::uint64_t count = read_var(payload);
  if (count > names.size()) payload.refuse("has more than four curves");
  for (std::size_t i = 0; i < count; ++i) {
    Field& curve = into.fields.emplace_back(Field{names[i], "points"});
    for (std::uint64_t points = read_var(payload); points > 0; --points)
      curve.numbers.insert(curve.numbers.end(), {payload.read<float>(), payload.read<float>()});
    for (std::uint64_t tangents = read_var(payload); tangents > 0; --tangents) payload.take(16);
    if (read_str(payload) != "PiecewiseCubic" && !curve.numbers.empty())
      payload.refuse("has a curve that is not PiecewiseCubic");
  }
  if (read_var(payload) != count) payload.refuse("has other than one switch for each curve");
  for (std::size_t i = 0; i < count; ++i) {
    if (payload.u8() == 0) into.fields[i + 1].numbers.clear();
  }
}

std::string operator_name(std::string name) {
  if (name.starts_with("Chaos.")) name.erase(0, 6);
  if (name.ends_with("Operator")) name.resize(name.size() - 8);
  return name;
}

std::string class_of(const CoronaOperator& op) { return "Chaos." + op.name + "Operator"; }

/// Returns its predecessor.
Reference read_operator(const Schema& schema, std::string_view bytes, CoronaOperator& into) {
  ByteReader payload(bytes, "the operator " + excerpt(into.name));
  const std::string type = read_name(payload);
  Reference predecessor = read_reference(payload);
  into.id = payload.read<std::int32_t>();
  if (into.name == "Curves" || into.name == "LiftGammaGain") {  // Whose types we cannot write ourselves.
    into.stored_fields = bytes.substr(payload.position());
    into.stored_types = types_needed_by(type, schema);
  }
  if (into.name == "Curves") {
    try {
      read_curves(payload, into);
    } catch (const Error& error) {
      into.undecoded = error.what();
    }
  } else if (FieldReader(schema, payload, into).read("", type) && !payload.at_end()) {
    payload.refuse("holds more than its type says");
  }
  return predecessor;
}

class SchemaWriter {
 public:
  /// After the types that it is made of, as Corona orders them.
  void add_operator(const CoronaOperator& op) {
    add("entity_reference", reference_type, coffi_str(operator_interface) + '\0');
    add_group(base_type, "", {{"predecessor", reference_type}, {"id", "int32"}});
    if (op.stored_types.empty()) add_group(class_of(op) + ".Data", base_type, op.fields);
    for (const auto& [name, bytes] : op.stored_types) {
      if (written_.insert(name).second) definitions_ += coffi_str(bytes);
    }
  }

  [[nodiscard]] std::string bytes() const { return coffi_var(written_.size()) + definitions_; }

 private:
  void add(const std::string& kind, const std::string& name, const std::string& rest) {
    if (written_.insert(name).second) definitions_ += coffi_str(coffi_str(kind) + coffi_str(name) + rest);
  }

  void add_group(const std::string& name, const std::string& base, const std::vector<Field>& fields) {
    const std::map<std::string, std::string> formats{{"int32", "@I32"},
                                                     {"bool", "@B"},
                                                     {"path", "@S"},
                                                     {"flt32", "@F32"},
                                                     {"Chaos.Overridable<flt32>", "@F32"},
                                                     {"Chaos.Overridable<rgb4>", "@F32,@F32,@F32"}};
    std::string rest;
    append_bytes(rest, {std::uint32_t{1}});
    rest += coffi_str(base) + coffi_var(fields.size());
    for (const Field& field : fields) {
      if (field.type != reference_type) add("opaque", field.type, coffi_str(formats.at(field.type)));
      rest += coffi_str(field.name) + coffi_str(field.type) + coffi_str("simple");
    }
    add("group", name, rest);
  }

  std::set<std::string> written_;
  std::string definitions_;
};

/// To the operator that leaves `count` of the stack up to and with it.
std::string reference_to(const std::vector<CoronaOperator>& stack, std::size_t count) {
  if (count == 0) return coffi_str("");
  std::string bytes = coffi_str(class_of(stack[count - 1]));
  append_bytes(bytes, {stack[count - 1].entity});
  return bytes;
}

}  // namespace

const Field* CoronaOperator::field(std::string_view field_name) const {
  const auto found = std::ranges::find_if(
      fields, [&](const Field& each) { return lower_case(each.name) == lower_case(field_name); });
  return found == fields.end() ? nullptr : &*found;
}

std::vector<CoronaOperator> decode_coffi(std::string_view base64) {
  const CoffiSections sections = unpack_coffi(base64);
  const Schema schema = read_schema(sections.types);
  std::map<std::uint64_t, std::string_view> payloads;
  ByteReader entities(sections.entities, "the entity data");
  for (std::uint64_t count = read_var(entities); count > 0; --count) {
    const std::uint64_t entity = read_reference(entities).entity;
    if (!payloads.emplace(entity, read_str(entities)).second)
      entities.refuse(fmt::format("has the entity {} twice", entity));
  }

  std::vector<CoronaOperator> stack;
  ByteReader root(sections.root, "the pipeline's root");
  for (Reference next = read_reference(root); !next.class_name.empty();) {
    if (std::ranges::count(stack, next.entity, &CoronaOperator::entity) > 0)
      fail("damaged: the operators form a cycle at entity {}", next.entity);
    if (!payloads.contains(next.entity))
      fail("damaged: it refers to the entity {}, which it does not hold", next.entity);
    if (stack.size() == max_operators) fail("it holds more than the limit of {} operators", max_operators);
    stack.push_back({operator_name(next.class_name), next.entity});
    next = read_operator(schema, payloads[next.entity], stack.back());
  }
  std::ranges::reverse(stack);
  return stack;
}

std::string bytes_of_fields(const std::vector<Field>& fields) {
  std::string bytes;
  for (const Field& field : fields) {
    if (field.type == "path") bytes += coffi_str(field.text);
    for (const double number : field.numbers) {
      field.type == "bool" ? append_bytes(bytes, {static_cast<std::uint8_t>(number)})
                           : append_bytes(bytes, {static_cast<float>(number)});
    }
  }
  return bytes;
}

std::string encode_coffi(const std::vector<CoronaOperator>& stack) {
  SchemaWriter schema;
  std::string entities = coffi_var(stack.size());
  for (std::size_t count = stack.size(); count > 0; --count) {
    const CoronaOperator& op = stack[count - 1];
    schema.add_operator(op);
    std::string payload = coffi_str(class_of(op) + ".Data") + reference_to(stack, count - 1);
    append_bytes(payload, {op.id});
    payload += op.stored_types.empty() ? bytes_of_fields(op.fields) : op.stored_fields;
    entities += reference_to(stack, count) + coffi_str(payload);
  }
  return pack_coffi({reference_to(stack, stack.size()), entities, schema.bytes()});
}

}  // namespace tonemill
