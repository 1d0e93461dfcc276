#pragma once

// GPARAM, FromSoftware's draw parameters: groups of fields, each with values keyed by an id and the hour.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tonemill {

struct Gparam {
  struct Row {
    std::int32_t id = 0;
    float time = 0;
    std::vector<double> value;  ///< One number or up to four. Text is not kept.
    std::size_t place = 0;      ///< Among its field's rows, as they are stored.
  };

  struct Field {
    std::string key;
    bool is_integer = false;
    std::vector<Row> rows = {};     ///< Within one id, in order of time.
    std::size_t record_offset = 0;  ///< In a binary file.

    [[nodiscard]] std::span<const Row> rows_of(std::int32_t id) const;
  };

  struct Group {
    std::string key;
    std::vector<Field> fields = {};
    std::vector<std::int32_t> active_ids = {};
    bool has_id_list = false;
    bool inherits = false;  ///< Whether a field that it lacks comes from the files below.
    std::size_t record_offset = 0;

    [[nodiscard]] const Field* field(std::string_view field_key) const;
  };

  bool has_day_axis = false;
  float axis_offset_hours = 0;
  float period = 0;
  std::vector<Group> groups = {};
  std::uint32_t version = 5;

  /// Null if there is none, as for a field.
  [[nodiscard]] const Group* group(std::string_view key) const;
};

/// A row for a group that the file has. It replaces the field's row of the same id and time, or is added. A
/// field that the group lacks is added, as one float or four.
struct GparamChange {
  std::string group;
  std::string key;
  Gparam::Row row;
};

/// Whether the bytes, out of any DCX wrapper, start as either form does.
bool is_gparam(std::string_view bytes);

/// The binary form, of version 3, 5 or 6, or WitchyBND's XML.
Gparam parse_gparam(std::string_view bytes);

/// In the same form. All else in the file keeps its meaning.
std::string changed_gparam(std::string bytes, const GparamChange& change);

Gparam parse_gparam_xml(std::string_view text);
std::string changed_gparam_xml(std::string_view text, const GparamChange& change);

}  // namespace tonemill
