#pragma once

#include <string>
#include <string_view>

#include "core/platform.h"
#include "formats/byte_filters.h"

namespace tonemill {

/// Uninitialised bytes.
class Buffer {
 public:
  explicit Buffer(std::size_t size)
      : owner(allocate_bytes(size)), bytes(reinterpret_cast<std::uint8_t*>(owner.get()), size) {}

  [[nodiscard]] std::string_view text() const {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  }

  std::shared_ptr<std::byte> owner;
  Bytes bytes;
};

enum class Deflated {
  zlib_stream,
  piece,  ///< Raw blocks that end on a byte, so that pieces made apart can be joined.
  last_piece,
};

/// For speed rather than size.
Buffer deflate_fast(ConstBytes bytes, Deflated form);

/// With zlib itself, whose exact bytes other programs' files hold.
std::string zlib_compress(std::string_view bytes, int level);

/// Whether `compressed` is a zlib stream that exactly fills `into`.
[[nodiscard]] bool inflate_exactly(std::string_view compressed, Bytes into);

}  // namespace tonemill
