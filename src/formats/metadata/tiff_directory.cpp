#include "formats/metadata/tiff_directory.h"

#include <cmath>

#include "formats/byte_reader.h"

namespace tonemill {
namespace {

constexpr std::size_t entry_bytes = 12;
constexpr std::size_t most_value_bytes = std::size_t{1} << 18;  // For a whole directory.

bool is_ratio(std::uint16_t type) { return type == 5 || type == 10; }

/// Zero for a type that is not known.
std::size_t size_of_type(std::uint16_t type) {
  constexpr std::array<std::size_t, 14> sizes{0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4};
  return type < sizes.size() ? sizes[type] : 0;
}

template <class Number>
TiffField field_of(std::uint16_t type, std::initializer_list<Number> numbers) {
  TiffField field{type, {}};
  append_bytes(field.bytes, numbers);
  return field;
}

}  // namespace

TiffField TiffField::of_short(std::uint16_t number) { return field_of(3, {number}); }
TiffField TiffField::of_long(std::uint32_t number) { return field_of(4, {number}); }

TiffField TiffField::of_ratio(double number) {
  return field_of<std::uint32_t>(5, {static_cast<std::uint32_t>(std::lround(1000 * number)), 1000});
}

std::optional<double> TiffDirectory::number(std::uint16_t tag) const {
  if (!contains(tag) || at(tag).bytes.empty()) return std::nullopt;
  ByteReader value(at(tag).bytes, "a tag");
  const std::uint16_t type = at(tag).type;
  if (type == 3) return value.read<std::uint16_t>();
  if (type == 4 || type == 13) return value.u32();
  if (!is_ratio(type)) return std::nullopt;
  const auto part = [&] {
    return type == 10 ? 1.0 * value.read<std::int32_t>() : 1.0 * value.read<std::uint32_t>();
  };
  const double top = part();
  const double bottom = part();
  return bottom != 0 ? std::optional(top / bottom) : std::nullopt;
}

std::string TiffDirectory::text(std::uint16_t tag) const {
  return contains(tag) ? at(tag).bytes.substr(0, at(tag).bytes.find('\0')) : "";
}

std::string TiffDirectory::bytes_at(std::uint64_t offset) const {
  std::string entries;
  std::string values;
  const std::uint64_t values_offset = offset + 2 + entry_bytes * size() + 4;
  append_bytes(entries, {static_cast<std::uint16_t>(size())});
  for (const auto& [tag, field] : *this) {
    append_bytes(entries, {tag, field.type});
    append_bytes(entries, {static_cast<std::uint32_t>(field.bytes.size() / size_of_type(field.type))});
    if (field.bytes.size() <= 4) {
      entries += field.bytes + std::string(4 - field.bytes.size(), 0);
      continue;
    }
    append_bytes(entries, {static_cast<std::uint32_t>(values_offset + values.size())});
    values += field.bytes + std::string(field.bytes.size() % 2, 0);
  }
  return entries + std::string(4, 0) + values;
}

TiffReader::TiffReader(Read read) : read_(std::move(read)) {
  if (read_(0, 2) == "MM") order = std::endian::big;
}

TiffReader::TiffReader(std::string_view bytes)
    : TiffReader([bytes](std::uint64_t offset, std::size_t size) {
        return std::string(bytes.substr(std::min<std::uint64_t>(offset, bytes.size()), size));
      }) {}

TiffDirectory TiffReader::first() const {
  return directory_at(ByteReader(read_(4, 4), "the header", order).u32());
}

TiffDirectory TiffReader::directory_at(std::uint64_t offset) const {
  const std::size_t count = ByteReader(read_(offset, 2), "a directory", order).read<std::uint16_t>();
  const std::string table = read_(offset + 2, count * entry_bytes);
  ByteReader entries(table, "a directory", order);
  TiffDirectory directory;
  std::size_t room = most_value_bytes;
  for (std::size_t i = 0; i < count; ++i) {
    const auto tag = entries.read<std::uint16_t>();
    const auto type = entries.read<std::uint16_t>();
    const std::uint64_t size = entries.u32() * size_of_type(type);
    const std::string_view place = entries.take(4);
    if (size == 0 || size > room) continue;
    room -= size;
    std::string bytes =
        size <= 4 ? std::string(place.substr(0, size)) : read_(ByteReader(place, "", order).u32(), size);
    if (bytes.size() < size) continue;
    const auto number_bytes = static_cast<std::ptrdiff_t>(is_ratio(type) ? 4 : size_of_type(type));
    for (auto at = bytes.begin(); order == std::endian::big && at != bytes.end(); at += number_bytes)
      std::reverse(at, at + number_bytes);
    directory[tag] = {type, bytes};
  }
  return directory;
}

std::string tiff_header(std::uint32_t first_directory_offset) {
  std::string header("II*\0", 4);
  append_bytes(header, {first_directory_offset});
  return header;
}

}  // namespace tonemill
