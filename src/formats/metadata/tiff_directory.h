#pragma once

// The directories of tags that TIFF, Exif, JPEG XR and JPEG's MPF index share.

#include <bit>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

namespace tonemill {

struct TiffField {
  std::uint16_t type;
  std::string bytes;  ///< Little-endian.

  static TiffField of_text(const std::string& text) { return {2, text + '\0'}; }
  static TiffField of_short(std::uint16_t number);
  static TiffField of_long(std::uint32_t number);
  static TiffField of_ratio(double number);
  static TiffField of_bytes(const std::string& bytes) { return {7, bytes}; }
};

struct TiffDirectory : std::map<std::uint16_t, TiffField> {
  /// The first of a tag's whole numbers or ratios.
  [[nodiscard]] std::optional<double> number(std::uint16_t tag) const;
  /// Empty if it has none.
  [[nodiscard]] std::string text(std::uint16_t tag) const;

  /// Little-endian, with its long values after it, for a place `offset` bytes into a file.
  [[nodiscard]] std::string bytes_at(std::uint64_t offset) const;
};

class TiffReader {
 public:
  /// Fewer bytes than were asked for mean that the file ends there.
  using Read = std::function<std::string(std::uint64_t offset, std::size_t size)>;

  explicit TiffReader(Read read);
  /// They must outlive it.
  explicit TiffReader(std::string_view bytes);

  [[nodiscard]] TiffDirectory first() const;
  /// Fields that are very long, or lie outside the file, are left out.
  [[nodiscard]] TiffDirectory directory_at(std::uint64_t offset) const;

  std::endian order = std::endian::little;

 private:
  Read read_;
};

/// For a little-endian file.
std::string tiff_header(std::uint32_t first_directory_offset);

}  // namespace tonemill
