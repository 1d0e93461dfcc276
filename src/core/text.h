#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tonemill {

using Names = std::vector<std::string>;

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);
std::string join(const Names& names, std::string_view separator = ", ");

/// The trimmed pieces between any of the `separators`, empty ones included.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// As `split`, without the empty pieces.
std::vector<std::string_view> words(std::string_view text, std::string_view separators = " \t");

/// Calls `read` with each line, whether they end in LF, CRLF or CR, and puts its number in front of any
/// error.
void for_each_line(std::string_view text, const std::function<void(std::string_view)>& read);

/// The whole of `text` as a number, whatever the locale. "nan" and "inf" count as numbers.
std::optional<double> parse_number(std::string_view text);

/// The shortest decimal that gives the same float: 1.45, not 1.4500000477.
double shortest(double number);

/// Drops a UTF-8 byte order mark, and refuses UTF-16 and binary data.
std::string_view as_utf8(std::string_view bytes);

/// The end of a message about a wrong name: the nearest right one, or else all of them.
std::string suggest(std::string_view wrong, const Names& right);

/// The place of an option's value among its `choices`. Any other value is a wrong call.
int index_of_option(std::string_view option, std::string_view value, const Names& choices);

/// An option's value, if it has one, must lie within these. Any other is a wrong call.
void check_option_range(const char* option, std::optional<double> value, double lowest, double highest);

/// Replaces control characters, so that a name from a file cannot break a line or drive a terminal.
std::string printable(std::string_view text);

/// The start of `text`, for quoting in a message.
std::string excerpt(std::string_view text);

}  // namespace tonemill
