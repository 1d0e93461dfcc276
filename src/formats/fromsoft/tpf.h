#pragma once

// TPF, FromSoftware's texture package, and the grading strips in it.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/image.h"
#include "core/text.h"

namespace tonemill {

inline constexpr std::string_view tpf_signature{"TPF\0", 4};

/// Sixteen slices of 16 x 16, one below another.
inline constexpr Extent strip_extent{16, 256};

struct Texture {
  std::string name;
  std::string_view dds;  ///< Inside the package's bytes.
  bool is_compressed = false;

  /// Its pixels, as `Dds` gives them. Anything but a grading strip is refused.
  [[nodiscard]] Image strip() const;
};

std::vector<Texture> parse_tpf(std::string_view bytes);

Names names_of(const std::vector<Texture>& textures);

/// The number in a name such as m11_01_CGrading0020.
std::optional<int> lut_id_of(std::string_view name);

/// Which of `names` a LutSourceId means: one of `map` (m11_01) first, then of its area (m11), then any.
std::size_t find_strip(const Names& names, int lut_id, const std::string& map);

/// Refuses an image of another size.
void check_strip_extent(Extent extent);

}  // namespace tonemill
