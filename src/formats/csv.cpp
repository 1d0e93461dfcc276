#include "formats/csv.h"

#include <algorithm>
#include <optional>

#include "core/fail.h"
#include "core/text.h"

namespace tonemill {
namespace {

char separator_of(std::string_view line) {
  // A decimal comma can stand inside a quoted cell or beside any other separator, so it comes last.
  for (const char separator : {';', '\t', ','}) {
    if (std::ranges::count(line, separator) >= 2) return separator;
  }
  return ' ';
}

Names cells_of(std::string_view line, char separator) {
  Names cells(1);
  bool in_quotes = false;
  for (const char letter : line) {
    if (letter == '"') {
      in_quotes = !in_quotes;
    } else if (letter == separator && !in_quotes) {
      cells.emplace_back();
    } else {
      cells.back() += letter;
    }
  }
  for (std::string& cell : cells) cell = trim(cell);
  if (separator == ' ') std::erase(cells, "");
  return cells;
}

std::optional<double> number_in(std::string cell) {
  const std::size_t comma = cell.find(',');
  if (comma == std::string::npos) return parse_number(cell);
  const std::size_t first_digit = cell.find_first_not_of("+-");
  if (cell.size() - comma == 4 && comma - first_digit <= 3 && cell[first_digit] != '0' &&
      parse_number(cell.substr(0, comma))) {
    fail("in '{}' the comma could mark decimals or thousands; write it with a decimal point", excerpt(cell));
  }
  cell[comma] = '.';
  return parse_number(cell);
}

void check_column_order(const Names& header) {
  Names names;
  for (const std::string& cell : header) names.push_back(lower_case(cell));
  for (const Names& wanted : {Names{"r", "g", "b"}, Names{"red", "green", "blue"}}) {
    const auto is_there = [&](const std::string& name) { return std::ranges::count(names, name) > 0; };
    if (std::ranges::all_of(wanted, is_there) && !std::equal(wanted.begin(), wanted.end(), names.begin())) {
      fail("the first three columns must be r, g and b, in that order");
    }
  }
}

class RowReader {
 public:
  void read(std::string_view line) {
    const Names cells = cells_of(line, values.empty() ? separator_ = separator_of(line) : separator_);
    const auto starts_line = [&](std::string_view error) { return line.starts_with(error); };
    const bool is_comment =
        line.starts_with('#') &&
        std::ranges::none_of(words("#DIV/0! #N/A #NAME? #NULL! #NUM! #REF! #VALUE!"), starts_line);
    if (is_comment || std::ranges::all_of(cells, &std::string::empty)) return;
    const auto filled =
        cells.rend() - std::ranges::find_if_not(cells.rbegin(), cells.rend(), &std::string::empty);
    if (values.empty() && is_heading(cells)) {
      check_column_order(cells);
      header_columns_ = std::ssize(cells) >= 3 && separator_ == ',' ? std::ssize(cells) : 0;
      return;
    }
    if (filled < 3) fail("expected three numbers, r, g and b, in '{}'", excerpt(line));
    if (header_columns_ > 0 && filled > header_columns_) {
      fail("{} columns under a header of {}; write numbers with a decimal point", filled, header_columns_);
    }
    for (int i = 0; i < 3; ++i) {
      const std::optional<double> number = number_in(cells[i]);
      if (!number) fail("'{}' in column {} is not a number", excerpt(cells[i]), i + 1);
      values.push_back(static_cast<float>(*number));
    }
  }

  std::vector<float> values;

 private:
  /// A title may hold a number among its words, but a header's first three cells are all names.
  [[nodiscard]] bool is_heading(const Names& cells) const {
    const auto looks_numeric = [](const std::string& cell) {
      return parse_number(cell) ||
             (!cell.empty() && std::string_view("+-.0123456789").find(cell[0]) != std::string_view::npos);
    };
    const auto examined = std::min<std::ptrdiff_t>(std::ssize(cells), separator_ == ' ' ? 1 : 3);
    return std::none_of(cells.begin(), cells.begin() + examined, looks_numeric);
  }

  char separator_ = ',';
  std::ptrdiff_t header_columns_ = 0;
};

}  // namespace

std::vector<float> read_rgb_csv(std::string_view text) {
  RowReader reader;
  for_each_line(as_utf8(text), [&](std::string_view line) { reader.read(line); });
  return std::move(reader.values);
}

}  // namespace tonemill
