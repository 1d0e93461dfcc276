#include "core/digest.h"

#include <xxhash.h>

#include <array>

namespace tonemill {

Digest& Digest::add(std::string_view bytes) {
  const std::array<std::uint64_t, 2> both{state_, XXH3_64bits(bytes.data(), bytes.size())};
  state_ = XXH3_64bits(both.data(), sizeof both);
  return *this;
}

}  // namespace tonemill
