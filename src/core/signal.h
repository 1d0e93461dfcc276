#pragma once

#include <array>
#include <string>
#include <string_view>

#include "core/text.h"

namespace tonemill {

struct Chromaticity {
  double x = 0;
  double y = 0;

  bool operator==(const Chromaticity&) const = default;
  /// Within the rounding that files apply to the standard figures.
  [[nodiscard]] bool matches(const Chromaticity& other) const;
};

struct Primaries {
  Chromaticity red, green, blue, white;

  bool operator==(const Primaries&) const = default;
  [[nodiscard]] bool matches(const Primaries& other) const;
  /// The standard primaries that these match, with their exact figures, or else these.
  [[nodiscard]] Primaries snapped() const;
  [[nodiscard]] std::string name() const;

  static Names names();
  static Primaries named(std::string_view name);
};

inline constexpr Chromaticity d65{0.3127, 0.3290};
inline constexpr Chromaticity aces_white{0.32168, 0.33767};
inline constexpr Primaries rec709{{0.64, 0.33}, {0.30, 0.60}, {0.15, 0.06}, d65};
inline constexpr Primaries rec2020{{0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}, d65};
inline constexpr Primaries p3_d65{{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}, d65};
inline constexpr Primaries acescg{{0.713, 0.293}, {0.165, 0.830}, {0.128, 0.044}, aces_white};
inline constexpr Primaries aces2065{{0.7347, 0.2653}, {0, 1}, {0.0001, -0.0770}, aces_white};
inline constexpr Primaries adobe_rgb{rec709.red, {0.21, 0.71}, rec709.blue, d65};
inline constexpr Primaries prophoto{{0.7347, 0.2653}, {0.1596, 0.8404}, {0.0366, 0.0001}, {0.3457, 0.3585}};
inline constexpr Primaries cie_xyz{{1, 0}, {0, 1}, {0, 0}, {1.0 / 3, 1.0 / 3}};

enum class Transfer { linear, srgb, gamma, bt1886, pq, hlg, scrgb, ictcp };

/// The transfers that a file can hold, as look files spell them.
Names transfer_names();
Transfer transfer_named(std::string_view name);
std::string name_of(Transfer transfer);

/// What the light has been prepared for.
enum class Referred { scene, sdr_display, hdr_display };

/// What a format can say about its colours.
enum class ColourTags {
  any,
  code_points,  ///< Those of ITU-T H.273.
  none,         ///< It holds linear Rec.709.
};

/// HDR reference white, from ITU-R BT.2408.
inline constexpr double reference_white_nits = 203;
/// scRGB is linear, with this luminance at 1.
inline constexpr double scrgb_unit_nits = 80;
inline constexpr double bt1886_gamma = 2.4;
inline constexpr double adobe_rgb_gamma = 563.0 / 256;
inline constexpr double mid_grey = 0.18;

/// What the three numbers of a pixel mean.
struct Signal {
  Primaries primaries = rec709;
  Transfer transfer = Transfer::linear;
  Referred referred = Referred::scene;
  double nits_per_unit = reference_white_nits;  ///< The luminance of linear 1, once decoded.
  double gamma = 2.2;                           ///< For `Transfer::gamma`.
  double peak_nits = 1000;                      ///< Of an HDR display; HLG depends on it.
  std::array<double, 3> stored_gain{1, 1, 1};   ///< What a file says that its light was multiplied by.
  bool is_calibrated = false;                   ///< A file says that its linear 1 is `nits_per_unit`.

  bool operator==(const Signal&) const = default;
  [[nodiscard]] Signal linear() const;  ///< The same light, decoded.
  [[nodiscard]] bool is_linear() const { return transfer == Transfer::linear; }
  /// Whether the codes stand for luminances rather than fractions of white.
  [[nodiscard]] bool is_absolute() const;
  /// Those that its encoding has unless something says otherwise.
  [[nodiscard]] Primaries usual_primaries() const;
  [[nodiscard]] bool has_encoding_of(const Signal& other) const;
  /// The pure power that is nearest to an SDR encoding.
  [[nodiscard]] double nominal_gamma() const;
  [[nodiscard]] std::string encoding_name() const;
  [[nodiscard]] std::string describe() const;
};

}  // namespace tonemill
