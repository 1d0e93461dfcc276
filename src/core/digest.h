#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace tonemill {

/// 64 bits that stand for whatever was added, to tell whether it has changed. They are the same in every
/// build, so they can be stored. Not for secrets.
class Digest {
 public:
  Digest& add(std::string_view bytes);

  template <class Number>
  requires std::is_arithmetic_v<Number> || std::is_enum_v<Number> Digest& add(Number number) {
    return add({reinterpret_cast<const char*>(&number), sizeof number});
  }

  /// Things that lie together in memory, with no padding.
  template <class Things>
  Digest& add_all(const Things& things) {
    return add(
        {reinterpret_cast<const char*>(std::data(things)), std::size(things) * sizeof *std::data(things)});
  }

  [[nodiscard]] std::uint64_t number() const { return state_; }
  [[nodiscard]] std::string text() const { return fmt::format("{:016x}", state_); }

 private:
  std::uint64_t state_ = 0;
};

}  // namespace tonemill
