#include "game_files.h"

#include <cmath>

#include "core/files.h"
#include "formats/byte_reader.h"

namespace tonemill::test {
namespace {

void append_words(std::string& bytes, std::initializer_list<std::size_t> words) {
  for (const std::size_t word : words) append_bytes(bytes, {static_cast<std::uint32_t>(word)});
}

void append_name(std::string& bytes, const std::string& name) {
  for (const char16_t unit : Path(name).u16string() + u'\0') append_bytes(bytes, {unit});
}

}  // namespace

std::string gparam_bytes(const Gparam& gparam) {
  std::array<std::string, 8> sections;
  auto& [table, groups, lists, fields, values, ids, extras, extra_ids] = sections;
  for (const Gparam::Group& group : gparam.groups) {
    append_words(extras, {table.size() / 4, group.active_ids.size(), extra_ids.size(), group.inherits});
    for (const std::int32_t id : group.active_ids) append_bytes(extra_ids, {id});
    append_words(table, {groups.size()});
    append_words(groups, {group.fields.size(), lists.size()});
    append_name(groups, group.key);
    for (const Gparam::Field& field : group.fields) {
      append_words(lists, {fields.size()});
      append_words(fields, {values.size(), ids.size(), (field.is_integer ? 3 : 9) | field.rows.size() << 8});
      append_name(fields, field.key);
      for (const Gparam::Row& row : field.rows) {
        field.is_integer ? append_bytes(values, {static_cast<std::int32_t>(row.value[0])})
                         : append_bytes(values, {static_cast<float>(row.value[0])});
        append_bytes(ids, {row.id});
        append_bytes(ids, {row.time});
      }
    }
  }
  std::array<std::size_t, 9> at{0x54};
  for (std::size_t i = 0; i < sections.size(); ++i) at[i + 1] = at[i] + sections[i].size();
  std::string file("f\0i\0l\0t\0", 8);
  append_words(file, {5, gparam.has_day_axis ? 0x100U : 0, gparam.groups.size(), 0, at[0], at[1], at[2],
                      at[3], at[4], at[5], at[6], gparam.groups.size(), at[6], at[7],
                      std::bit_cast<std::uint32_t>(gparam.axis_offset_hours), at[8], at[8], at[8],
                      std::bit_cast<std::uint32_t>(gparam.period)});
  for (const std::string& section : sections) file += section;
  return file;
}

std::string strip_dds(const std::function<Triple(const Triple&)>& grade) {
  std::string file = "DDS ";
  append_words(file, {124, 0x6, 256, 16});
  file.resize(76);
  append_words(file, {32, 0x41, 0, 32, 0xFF, 0xFF00, 0xFF0000, 0xFF000000});
  file.resize(128);
  for (int i = 0; i < 4096; ++i) {
    for (const double channel : grade({(i & 15) / 15.0, (i >> 4 & 15) / 15.0, (i >> 8) / 15.0}))
      file += static_cast<char>(std::lround(255 * channel));
    file += '\x77';
  }
  return file;
}

std::string tpf_bytes(const std::vector<std::pair<std::string, std::string>>& names_and_dds) {
  std::string file("TPF\0", 4);
  append_words(file, {0, names_and_dds.size(), 0x010300});
  const std::size_t start = 16 + 20 * names_and_dds.size();
  std::string rest;
  for (const auto& [name, dds] : names_and_dds) {
    append_words(file, {start + rest.size(), dds.size(), 105 | 1 << 16, start + rest.size() + dds.size(), 0});
    append_name(rest += dds, name);
  }
  return file + rest;
}

}  // namespace tonemill::test
