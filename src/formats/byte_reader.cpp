#include "formats/byte_reader.h"

#include <filesystem>

namespace tonemill {

std::string ByteReader::terminated_text(bool is_utf16) {
  constexpr std::size_t max_length = 512;
  std::u16string units;
  while (const char16_t unit = is_utf16 ? read<char16_t>() : char16_t{u8()}) {
    if (units.size() == max_length) refuse("has a name that does not end");
    units += unit;
  }
  try {
    return std::filesystem::path(units).string();
  } catch (const std::filesystem::filesystem_error&) {
    refuse("has a name that is not UTF-16");
  }
}

}  // namespace tonemill
