#pragma once

// What the reader and the writer of binary GPARAM share.

#include <cstdint>
#include <string_view>

#include "core/fail.h"

namespace tonemill {

inline constexpr std::string_view gparam_signature{"f\0i\0l\0t\0", 8};

/// A field's type and its number of rows share a word, in another order from version 6.
struct FieldWord {
  int type;
  std::uint32_t row_count;

  static FieldWord of(std::uint32_t word, std::uint32_t version) {
    return version == 6 ? FieldWord{static_cast<int>(word >> 16 & 0xFF), word & 0xFFFF}
                        : FieldWord{static_cast<int>(word & 0xFF), word >> 8 & 0xFF};
  }
};

/// Calls `use` with a zero of the type's numbers, how many of them a value has, and how many it stores.
template <class Use>
auto with_value_type(int type, const Use& use) {
  switch (type) {
  case 1: return use(std::int8_t(), 1, 1);  // NOLINT(bugprone-branch-clone): their types differ.
  case 2: return use(std::int16_t(), 1, 1);
  case 3: return use(std::int32_t(), 1, 1);
  case 4: return use(std::int64_t(), 1, 1);
  case 5:
  case 11: return use(std::uint8_t(), 1, 1);
  case 6: return use(std::uint16_t(), 1, 1);
  case 7: return use(std::uint32_t(), 1, 1);
  case 8: return use(std::uint64_t(), 1, 1);
  case 9: return use(float(), 1, 1);
  case 10: return use(double(), 1, 1);
  case 12:
  case 13:
  case 14: return use(float(), type - 10, 4);
  case 15: return use(std::uint8_t(), 4, 4);
  case 16: return use(std::uint8_t(), 0, 0);  // Text.
  default: fail("damaged: a field has the unknown type {}", type);
  }
}

}  // namespace tonemill
