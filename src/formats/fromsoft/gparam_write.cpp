// Every offset in a GPARAM counts from its section's base. So what must grow is written afresh at its
// section's end, and only the later bases move.

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/paths.h"
#include "formats/byte_reader.h"
#include "formats/fromsoft/gparam.h"
#include "formats/fromsoft/gparam_layout.h"

namespace tonemill {
namespace {

/// Where the header keeps each section's base.
enum GparamSection : std::size_t { field_lists = 32, field_records = 36, row_values = 40, row_ids = 44 };
constexpr std::array<std::size_t, 10> section_bases{32, 36, 40, 44, 48, 56, 60, 68, 72, 76};

std::string bytes_of_value(int type, const std::vector<double>& value) {
  return with_value_type(type, [&]<class Number>(Number, int count, int stored_count) {
    std::string bytes;
    for (int i = 0; i < count; ++i) {
      using Limits = std::numeric_limits<Number>;
      double number = value.at(i);
      // An id of -1 in an unsigned field is all ones.
      if (Limits::is_integer) number = std::round(std::clamp(number, -1e15, 1e15));
      append_bytes(bytes, {Limits::is_integer ? static_cast<Number>(static_cast<std::int64_t>(number))
                                              : static_cast<Number>(number)});
    }
    bytes.resize(sizeof(Number) * stored_count);
    return bytes;
  });
}

class GparamEditor {
 public:
  GparamEditor(std::string bytes, std::uint32_t version) : bytes_(std::move(bytes)), version_(version) {}

  std::string set_row(const Gparam::Field& field, const Gparam::Row& row) && {
    const std::size_t record = field.record_offset;
    const auto [type, count] = FieldWord::of(word_at(record + 8), version_);
    const std::string value = bytes_of_value(type, row.value);
    const std::size_t values_at = word_at(row_values) + word_at(record);
    const std::span<const Gparam::Row> rows = field.rows_of(row.id);
    const auto later = std::ranges::lower_bound(rows, row.time, {}, &Gparam::Row::time);
    if (later != rows.end() && later->time == row.time)
      return bytes_.replace(values_at + later->place * value.size(), value.size(), value);

    if (count == (version_ == 6 ? 0xFFFF : 0xFF)) fail("'{}' has no room for another key", field.key);
    std::size_t place = count;
    if (!rows.empty()) place = later != rows.end() ? later->place : rows.back().place + 1;
    const std::string id = bytes_of_id(row);
    std::string values = bytes_.substr(values_at, count * value.size()).insert(place * value.size(), value);
    std::string ids = bytes_.substr(word_at(row_ids) + word_at(record + 4), count * id.size())
                          .insert(place * id.size(), id);
    put_word(record + 8, word_at(record + 8) + one_row());
    put_word(record, add_to(row_values, values));
    put_word(record + 4, add_to(row_ids, ids));
    return std::move(bytes_);
  }

  std::string add_field(const Gparam::Group& group, const GparamChange& change) && {
    const int type = change.row.value.size() == 1 ? 9 : 14;
    std::string name;
    for (const char16_t unit : Path(change.key).u16string() + u'\0') append_bytes(name, {unit});
    std::string record;
    append_bytes(record, {add_to(row_values, bytes_of_value(type, change.row.value))});
    append_bytes(record, {add_to(row_ids, bytes_of_id(change.row))});
    append_bytes(record, {(version_ == 6 ? type << 16 : type) + one_row()});

    const std::size_t at = group.record_offset;
    std::string list = bytes_.substr(word_at(field_lists) + word_at(at + 4), 4 * group.fields.size());
    append_bytes(list,
                 {add_to(field_records, record + name + name)});  // Its key, and the name that editors show.
    put_word(at, word_at(at) + 1);
    put_word(at + 4, add_to(field_lists, list));
    return std::move(bytes_);
  }

 private:
  [[nodiscard]] std::uint32_t one_row() const { return version_ == 6 ? 1 : 0x100; }

  [[nodiscard]] std::uint32_t word_at(std::size_t offset) const {
    return ByteReader(bytes_, "").at(offset, "a record").read<std::uint32_t>();
  }

  void put_word(std::size_t offset, std::uint32_t word) {
    std::string bytes;
    append_bytes(bytes, {word});
    bytes_.replace(offset, bytes.size(), bytes);
  }

  [[nodiscard]] std::string bytes_of_id(const Gparam::Row& row) const {
    std::string bytes;
    append_bytes(bytes, {row.id});
    if (version_ >= 5) append_bytes(bytes, {row.time});
    return bytes;
  }

  /// Returns its offset in the section.
  std::uint32_t add_to(GparamSection section, std::string more) {
    if (!std::ranges::is_sorted(section_bases, {}, [&](std::size_t base) { return word_at(base); }))
      fail("its sections are not in the usual order, so nothing can be added to it");
    const std::uint32_t end = word_at(section + 4);
    more.resize((more.size() + 15) / 16 * 16);  // What follows keeps its alignment.
    bytes_.insert(end, more);
    for (const std::size_t base : section_bases) {
      if (base > section) put_word(base, word_at(base) + more.size());
    }
    return end - word_at(section);
  }

  std::string bytes_;
  std::uint32_t version_;
};

}  // namespace

std::string changed_gparam(std::string bytes, const GparamChange& change) {
  if (!bytes.starts_with(gparam_signature)) return changed_gparam_xml(bytes, change);
  const Gparam gparam = parse_gparam(bytes);
  const Gparam::Group& group = *gparam.group(change.group);
  GparamEditor editor(std::move(bytes), gparam.version);
  const Gparam::Field* field = group.field(change.key);
  return field != nullptr ? std::move(editor).set_row(*field, change.row)
                          : std::move(editor).add_field(group, change);
}

}  // namespace tonemill
