#pragma once

// GPARAM, FromSoftware's draw parameters: groups of fields, each with values keyed by an id and the hour.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tonemill {

struct Gparam {
  struct Row {
    std::int32_t id = 0;
    float time = 0;
    std::vector<double> value;  ///< One number or up to four. Text is not kept.
  };

  struct Field {
    std::string key;
    bool is_integer = false;
    std::vector<Row> rows = {};  ///< Within one id, in order of time.
  };

  struct Group {
    std::string key;
    std::vector<Field> fields = {};
    std::vector<std::int32_t> active_ids = {};
    bool has_id_list = false;
    bool inherits = false;  ///< Whether a field that it lacks comes from the files below.
  };

  bool has_day_axis = false;
  float axis_offset_hours = 0;
  float period = 0;
  std::vector<Group> groups;
};

/// Whether the bytes, out of any DCX wrapper, start as either form does.
bool is_gparam(std::string_view bytes);

/// The binary form, of version 3, 5 or 6, or WitchyBND's XML.
Gparam parse_gparam(std::string_view bytes);

Gparam parse_gparam_xml(std::string_view text);

}  // namespace tonemill
