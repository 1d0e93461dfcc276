#pragma once

// The container around a coffi blob's sections, and the numbers and strings that they are made of.

#include <map>
#include <string>
#include <string_view>

#include "formats/byte_reader.h"

namespace tonemill {

struct CoffiSections {
  std::string root;
  std::string entities;
  std::string types;
};

CoffiSections unpack_coffi(std::string_view base64);
std::string pack_coffi(const CoffiSections& sections);

/// Unsigned LEB128.
std::uint64_t read_var(ByteReader& reader);
std::string_view read_str(ByteReader& reader);
std::string coffi_var(std::uint64_t number);
std::string coffi_str(std::string_view text);

}  // namespace tonemill
