#pragma once

// A video's pictures as ffmpeg lays them out. We go between Y'CbCr and RGB ourselves, in floats.

#include <span>

#include "core/row_source.h"
#include "formats/cicp.h"

namespace tonemill {

struct PlaneLayout {
  int depth_bits = 8;
  bool halves_chroma_columns = true;
  bool halves_chroma_rows = true;
  bool has_alpha = false;
  /// With none, the planes are green, blue and red.
  std::optional<YcbcrMatrix> matrix = {};
  bool is_full_range = false;
  // Where halved chroma lies: between two pixels, or else on the first.
  bool chroma_between_columns = false;
  bool chroma_between_rows = true;

  [[nodiscard]] Extent chroma_extent(Extent picture) const;
  [[nodiscard]] std::size_t bytes(Extent picture) const;
  /// By which NUT names it.
  [[nodiscard]] std::string fourcc() const;
};

/// One picture's bytes, shared by its copies.
struct VideoPlanes {
  VideoPlanes(const PlaneLayout& layout, Extent extent);

  [[nodiscard]] std::span<char> bytes() const { return {memory.get(), layout.bytes(extent)}; }
  /// RGB from 0 to 1, then any alpha.
  [[nodiscard]] Source unpacked() const;
  /// From floats, for the rows from the even one `top`. Where `rgb` is smaller, its edge is repeated.
  void pack(const Image& rgb, int top) const;

  PlaneLayout layout;
  Extent extent;
  std::shared_ptr<char[]> memory;  // NOLINT(modernize-avoid-c-arrays): a container would clear it first.
};

}  // namespace tonemill
