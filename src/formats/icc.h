#pragma once

#include <optional>

#include "core/lut.h"
#include "core/row_source.h"
#include "core/signal.h"

namespace tonemill {

inline constexpr std::size_t max_icc_profile_mib = 16;

/// An RGB or grey profile, through Little CMS. Any other is refused.
class IccProfile {
 public:
  explicit IccProfile(std::string profile_bytes);

  /// For a picture that has this signal.
  static std::string bytes_for(const Signal& signal);

  /// Pixels in `signal`, from the profile's own.
  [[nodiscard]] Source decoded(const Source& codes) const;
  /// The other way, if there is anything to do.
  [[nodiscard]] std::optional<Lut> encoder() const;

  std::string bytes;
  /// The profile's own, if that is one of ours. Otherwise sRGB's curve, on primaries that hold its colours.
  Signal signal;

 private:
  enum class Kind { ours, curves, tables };

  Kind kind_ = Kind::ours;
};

}  // namespace tonemill
