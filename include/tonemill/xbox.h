#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace tonemill {

#pragma GCC visibility push(default)
/// Bakes a look into the table that SetHDRToneMapper takes: 32³ texels of R10G10B10A2_UNORM, HDR10 in and
/// linear Rec.709 out, with red varying fastest. Quick enough for every frame. One thread at a time.
class XboxToneMapper {
 public:
  static constexpr int size = 32;
  static constexpr std::size_t texel_count = std::size_t{size} * size * size;
  static constexpr double usual_paper_white_nits = 200;

  /// `look` is a built-in look's name or a look file. Paper white must be what the game encodes HDR10 with.
  explicit XboxToneMapper(const std::string& look, double paper_white_nits = usual_paper_white_nits);
  ~XboxToneMapper();

  /// Changes a live parameter, such as "exposure.stops" or "cdl.slope[0]". Allocates nothing.
  void set(std::string_view parameter, double value);

  /// On the calling thread. After its first bake there, it allocates nothing.
  void bake(std::span<std::uint32_t, texel_count> texels);

 private:
  struct State;
  std::unique_ptr<State> state_;
};
#pragma GCC visibility pop

}  // namespace tonemill
