#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/table.h"
#include "core/text.h"

namespace tonemill {

enum class Interpolation { tetrahedral, trilinear };

inline constexpr int max_cube_size = 256;
inline constexpr int max_curve_size = 1 << 20;

/// Of the parameter that a set of captured tables spans.
inline constexpr double max_captured_value = 1e6;

/// A look-up table, with whatever its file puts around it.
struct Lut {
  using Three = std::array<double, 3>;

  /// Three rows, each dotted with (r, g, b, 1).
  struct Affine {
    std::array<double, 12> rows;

    /// Takes each channel's `low` to 0 and its `high` to 1.
    static Affine from_domain(const Three& low, const Three& high) {
      Affine result{};
      for (std::size_t c = 0; c < 3; ++c) {
        result.rows[5 * c] = 1 / (high[c] - low[c]);
        result.rows[4 * c + 3] = -low[c] / (high[c] - low[c]);
      }
      return result;
    }
  };

  struct Clamp {
    double low, high;
  };

  /// log2(1 + x / knee) / log2(1 + top / knee), mirrored below zero: straight near black, and even in stops
  /// above.
  struct Log {
    double knee, top;

    [[nodiscard]] double stops() const { return std::log2(1 + top / knee); }
    [[nodiscard]] double light_at(double u) const {
      return std::copysign(knee * (std::exp2(std::abs(u) * stops()) - 1), u);
    }
  };

  // Tables span 0 to 1.
  struct Curves {
    std::array<SharedTable, 3> channels;
  };

  struct Cube {
    SharedTable table;
    std::optional<Interpolation> interpolation = {};  ///< If the file insists.
  };

  using Operation = std::variant<Affine, Clamp, Log, Curves, Cube>;

  std::vector<Operation> operations;
  /// Keys of the `lut` stage that suit this file, as `key=value`, for those that the user does not give.
  Names usual_settings = {};
  Names notes = {};
  /// For one of several captures in a file: the parameter's value at each of them.
  std::vector<double> captured_at = {};
  Names other_files = {};  ///< That its file names, and that were read for it.
};

/// Whether a config's name is one of the library's own, and so no file.
inline bool is_built_in_config(std::string_view name) { return name.starts_with("ocio://"); }

/// Names a display and view of an OpenColorIO config. What is empty takes its default.
struct OcioView {
  std::string config, source, display, view, look;
};

}  // namespace tonemill
