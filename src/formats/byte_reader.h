#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/fail.h"

namespace tonemill {

/// Reads a binary file from a position, with every read checked. A failure names what was being read.
class ByteReader {
 public:
  ByteReader(std::string_view bytes, std::string what, std::endian order = std::endian::little)
      : bytes_(bytes), what_(std::move(what)), order_(order) {}

  /// Another reader of the same bytes.
  [[nodiscard]] ByteReader at(std::uint64_t offset, std::string what) const {
    ByteReader reader(bytes_, std::move(what), order_);
    reader.position_ = offset;
    return reader;
  }

  std::string_view take(std::uint64_t size) {
    if (position_ > bytes_.size() || size > bytes_.size() - position_) {
      fail("truncated or damaged: {} needs {} bytes at offset {}, but there are {} in all", what_, size,
           position_, bytes_.size());
    }
    position_ += size;
    return bytes_.substr(position_ - size, size);
  }

  template <class Number>
  Number read() {
    std::array<char, sizeof(Number)> raw{};
    take(raw.size()).copy(raw.data(), raw.size());
    if (order_ != std::endian::native) std::ranges::reverse(raw);
    return std::bit_cast<Number>(raw);
  }

  std::uint8_t u8() { return read<std::uint8_t>(); }
  /// Widened, so that adding offsets cannot wrap.
  std::uint64_t u32() { return read<std::uint32_t>(); }

  /// Up to a zero, as UTF-8.
  std::string terminated_text(bool is_utf16);

  [[nodiscard]] std::uint64_t position() const { return position_; }
  [[nodiscard]] bool at_end() const { return position_ >= bytes_.size(); }

  [[noreturn]] void refuse(std::string_view why) const {
    fail("damaged: {}, before offset {}, {}", what_, position_, why);
  }

 private:
  std::string_view bytes_;
  std::string what_;
  std::endian order_;
  std::uint64_t position_ = 0;
};

/// Appends numbers in a byte order.
template <class Number>
void append_bytes(std::string& bytes, std::initializer_list<Number> numbers,
                  std::endian order = std::endian::little) {
  for (const Number number : numbers) {
    auto raw = std::bit_cast<std::array<char, sizeof(Number)>>(number);
    if (order != std::endian::native) std::ranges::reverse(raw);
    bytes.append(raw.data(), raw.size());
  }
}

}  // namespace tonemill
