#include <algorithm>
#include <cmath>
#include <pugixml.hpp>
#include <sstream>

#include "core/fail.h"
#include "core/text.h"
#include "formats/fromsoft/gparam.h"

namespace tonemill {
namespace {

/// A number, True or False. What is absent is 0.
double xml_number(std::string_view text, std::string_view where) {
  const std::string word = lower_case(trim(text));
  if (word.empty() || word == "false") return 0;
  if (word == "true") return 1;
  const std::optional<double> number = parse_number(word);
  if (!number)
    fail("'{}' in {} is not a number{}", excerpt(text), where,
         word.find(',') != std::string::npos ? "; write it with a decimal point" : "");
  return *number;
}

std::int32_t xml_integer(std::string_view text, std::string_view where) {
  const double number = xml_number(text, where);
  if (!(std::abs(number) <= 0xFFFFFFFF) || number != std::floor(number))
    fail("'{}' in {} is not a whole number", excerpt(text), where);
  return static_cast<std::int32_t>(static_cast<std::int64_t>(number));
}

Gparam::Field field_of(const pugi::xml_node& param) {
  const std::string type = lower_case(param.attribute("type").value());
  Gparam::Field field{param.attribute("name1").value(), !type.starts_with("float")};
  const std::string where = "'" + field.key + "'";
  for (const pugi::xml_node& value : param.children("value")) {
    Gparam::Row& row = field.rows.emplace_back();
    row.id = xml_integer(value.attribute("id").value(), where);
    row.time = static_cast<float>(xml_number(value.attribute("timeOfDay").value(), where));
    if (type == "byte4") continue;  // Colours in hexadecimal, which no post-processing field is.
    for (const std::string_view word : words(value.child_value(), " \t\r\n"))
      row.value.push_back(xml_number(word, where));
  }
  return field;
}

std::string xml_text_of(const std::vector<double>& value, const std::string& type) {
  if (type == "boolb" || type == "boola") return value.at(0) != 0 ? "True" : "False";
  Names numbers;
  for (const double number : value)
    numbers.push_back(fmt::format("{}", type.starts_with("float") ? shortest(number) : std::round(number)));
  return join(numbers, " ");
}

/// The element for the row's id and time, which is made in its place if there is none.
pugi::xml_node value_node_for(pugi::xml_node param, const Gparam::Row& row) {
  pugi::xml_node before, after;
  for (const pugi::xml_node& value : param.children("value")) {
    if (xml_integer(value.attribute("id").value(), "id") != row.id) continue;
    const auto time = static_cast<float>(xml_number(value.attribute("timeOfDay").value(), "timeOfDay"));
    if (time == row.time) return value;
    if (time < row.time) before = value;
    if (time > row.time && after.empty()) after = value;
  }
  pugi::xml_node added = param.append_child("value");
  if (!before.empty()) param.insert_move_after(added, before);
  if (before.empty() && !after.empty()) param.insert_move_before(added, after);
  added.append_attribute("id") = row.id;
  added.append_attribute("timeOfDay") = fmt::format("{}", row.time).c_str();
  return added;
}

}  // namespace

std::string changed_gparam_xml(std::string_view text, const GparamChange& change) {
  pugi::xml_document document;
  const pugi::xml_encoding encoding =
      document
          .load_buffer(text.data(), text.size(),
                       (pugi::parse_full | pugi::parse_ws_pcdata | pugi::parse_fragment) & ~pugi::parse_eol)
          .encoding;
  pugi::xml_node group = document.child("gparam").child("groups").find_child_by_attribute(
      "group", "name1", change.group.c_str());
  pugi::xml_node param = group.find_child_by_attribute("param", "name1", change.key.c_str());
  if (param.empty()) {
    param = group.append_child("param");
    param.append_attribute("name1") = change.key.c_str();
    param.append_attribute("name2") = change.key.c_str();
    param.append_attribute("type") = change.row.value.size() == 1 ? "Float" : "Float4";
  }
  pugi::xml_text value = value_node_for(param, change.row).text();
  // A switch may be stored as a number, and stays so.
  const std::string type = lower_case(param.attribute("type").value());
  value = xml_text_of(change.row.value,
                      type.starts_with("bool") && parse_number(trim(value.get())) ? "int" : type)
              .c_str();

  const bool has_mark = encoding != pugi::encoding_utf8 || text.starts_with("\xEF\xBB\xBF");
  std::ostringstream written;
  document.save(written, "",
                pugi::format_raw | pugi::format_no_declaration | (has_mark ? pugi::format_write_bom : 0),
                encoding);
  return written.str();
}

Gparam parse_gparam_xml(std::string_view text) {
  pugi::xml_document document;
  if (const pugi::xml_parse_result result = document.load_buffer(text.data(), text.size()); !result) {
    fail("line {}: {}", 1 + std::ranges::count(text.substr(0, result.offset), '\n'), result.description());
  }
  const pugi::xml_node root = document.child("gparam");
  if (root.child("groups").empty()) fail("the XML has no element gparam/groups");
  Gparam gparam;
  if (root.child_value("game") == std::string_view("DarkSouls3")) gparam.version = 3;
  gparam.has_day_axis = xml_number(root.child_value("unk0D"), "unk0D") != 0;
  gparam.axis_offset_hours = static_cast<float>(xml_number(root.child_value("unk40"), "unk40"));
  gparam.period = static_cast<float>(xml_number(root.child_value("unk50"), "unk50"));
  for (const pugi::xml_node& node : root.child("groups").children("group")) {
    Gparam::Group& group = gparam.groups.emplace_back(Gparam::Group{node.attribute("name1").value()});
    for (const pugi::xml_node& param : node.children("param")) group.fields.push_back(field_of(param));
  }
  for (const pugi::xml_node& extra : root.child("unk3s").children("unk3")) {
    const std::int32_t index = xml_integer(extra.attribute("group_index").value(), "unk3");
    if (index < 0 || index >= std::ssize(gparam.groups))
      fail("an unk3 element names group {} of {}", index, gparam.groups.size());
    Gparam::Group& group = gparam.groups[index];
    for (const pugi::xml_node& id : extra.children("value_id"))
      group.active_ids.push_back(xml_integer(id.child_value(), "value_id"));
    group.has_id_list = true;
    group.inherits = (xml_integer(extra.attribute("unk0C").value(), "unk0C") & 0xFF) != 0;
  }
  return gparam;
}

}  // namespace tonemill
