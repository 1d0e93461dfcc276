#pragma once

#include <fmt/format.h>

#include <array>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>

namespace tonemill {

/// 64 bits that stand for whatever was added, to tell whether it has changed. Not for secrets.
class Digest {
 public:
  Digest& add(std::string_view bytes) { return mix(std::hash<std::string_view>()(bytes)); }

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

  [[nodiscard]] std::string text() const { return fmt::format("{:016x}", state_); }

 private:
  Digest& mix(std::size_t hash) {
    const std::array<std::size_t, 2> both{state_, hash};
    state_ = std::hash<std::string_view>()({reinterpret_cast<const char*>(both.data()), sizeof both});
    return *this;
  }

  std::size_t state_ = 0;
};

}  // namespace tonemill
