#include "formats/lut/captures.h"

#include "core/fail.h"
#include "formats/lut/cube.h"

namespace tonemill {
namespace {

constexpr std::string_view capture_mark = "# captured at ";
constexpr std::size_t max_captured_tables = 64;

}  // namespace

bool holds_captures(std::string_view text) {
  return text.substr(0, 32).find(capture_mark) != std::string_view::npos;
}

Lut parse_captured_table(std::string_view text, int index) {
  std::vector<double> values;
  std::string_view wanted;
  for (std::size_t at = text.find(capture_mark); at != std::string_view::npos;) {
    const std::size_t start = at + capture_mark.size();
    const std::string_view typed = trim(text.substr(start, text.find_first_of("\r\n", start) - start));
    const std::optional<double> value = parse_number(typed);
    if (!value || !(std::abs(*value) <= max_captured_value) || (!values.empty() && *value <= values.back()))
      fail("each capture's value must be a number above the last, not '{}'", excerpt(typed));
    if (values.size() == max_captured_tables)
      fail("the file is past the limit of {} captures", max_captured_tables);
    const std::size_t next = text.find(capture_mark, start);
    if (std::ssize(values) == index) wanted = text.substr(at, next - at);
    values.push_back(*value);
    at = next;
  }
  if (wanted.empty()) fail("there is no table {}: the file holds {}, counted from 0", index, values.size());
  Lut table = parse_cube(wanted);
  table.captured_at = values;
  return table;
}

std::string captured_table_text(double value, const Lut& table) {
  return fmt::format("{}{}\n{}", capture_mark, value, shaped_cube_text(table));
}

}  // namespace tonemill
