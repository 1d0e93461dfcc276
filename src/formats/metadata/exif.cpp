#include "formats/metadata/exif.h"

#include <algorithm>

#include "core/fail.h"

namespace tonemill {
namespace {

constexpr std::uint16_t orientation_tag = 0x112;
constexpr std::uint16_t photo_pointer = 0x8769;
constexpr std::uint16_t gps_pointer = 0x8825;
constexpr std::uint16_t interoperability_pointer = 0xA005;
constexpr std::uint16_t maker_note_tag = 0x927C;
constexpr std::uint16_t colour_space_tag = 0xA001;
constexpr std::uint16_t uncalibrated = 0xFFFF;

TiffDirectory pointed_at(const TiffReader& reader, const TiffDirectory& from, std::uint16_t pointer) {
  try {
    const std::optional<double> offset = from.number(pointer);
    return offset > 0 ? reader.directory_at(static_cast<std::uint64_t>(*offset)) : TiffDirectory();
  } catch (const Error&) {
    return {};
  }
}

bool is_about_the_work(std::uint16_t tag) {
  constexpr std::uint16_t rating = 0x4746;
  const bool is_windows_text = tag >= 0x9C9B && tag <= 0x9C9F;
  return is_windows_text || tag == Exif::description || tag == Exif::make || tag == Exif::model ||
         tag == Exif::changed || tag == Exif::artist || tag == Exif::copyright || tag == rating;
}

/// The maker's note is one: its offsets break when it moves, and it can hold a location.
bool is_about_the_old_pixels(std::uint16_t tag) {
  constexpr std::array<std::uint16_t, 11> tags{0x9101,           0x9102, 0x9214, maker_note_tag,
                                               colour_space_tag, 0xA002, 0xA003, interoperability_pointer,
                                               0xA214,           0xA500, 0xEA1C};
  return std::ranges::count(tags, tag) > 0;
}

constexpr std::size_t longest_field = 16000;  // So that all fits a JPEG's segment.

}  // namespace

Exif Exif::read(const TiffReader& reader) {
  Exif exif;
  try {
    exif.main = reader.first();
  } catch (const Error&) {
    return exif;
  }
  exif.photo = pointed_at(reader, exif.main, photo_pointer);
  exif.gps = pointed_at(reader, exif.main, gps_pointer);
  exif.interoperability = pointed_at(reader, exif.photo, interoperability_pointer);
  return exif;
}

Exif Exif::parse(std::string_view bytes) {
  // HEIF and JPEG XL put an offset first, and some writers JPEG's mark.
  const std::string_view start = bytes.substr(0, 16);
  const std::size_t header =
      std::min(start.find(std::string_view("II*\0", 4)), start.find(std::string_view("MM\0*", 4)));
  return header == std::string_view::npos ? Exif() : read(TiffReader(bytes.substr(header)));
}

Orientation Exif::orientation() const {
  return Orientation::of_code(
      static_cast<unsigned>(std::clamp(main.number(orientation_tag).value_or(1), 0.0, 9.0)));
}

bool Exif::says_adobe_rgb() const {
  const std::optional<double> space = photo.number(colour_space_tag);
  return space == 2 || (space == uncalibrated && interoperability.text(1) == "R03");
}

/// By Apple's "Applying Apple HDR effect to your photos".
std::optional<double> Exif::apple_headroom_stops() const {
  constexpr std::string_view mark{"Apple iOS\0\0\1MM", 14};
  if (!photo.contains(maker_note_tag) || !photo.at(maker_note_tag).bytes.starts_with(mark))
    return std::nullopt;
  TiffReader reader(std::string_view(photo.at(maker_note_tag).bytes));
  reader.order = std::endian::big;
  TiffDirectory pointer;
  pointer[0] = TiffField::of_long(mark.size());
  const TiffDirectory note = pointed_at(reader, pointer, 0);
  if (!note.number(33)) return std::nullopt;
  const double x = note.number(48).value_or(0);
  if (note.number(33) < 1) return std::max(x <= 0.01 ? 1.8 - 20 * x : 1.601 - 0.101 * x, 0.0);
  return std::max(x <= 0.01 ? 3 - 70 * x : 2.303 - 0.303 * x, 0.0);
}

std::string Exif::date() const { return photo.contains(taken) ? photo.text(taken) : main.text(changed); }

Exif Exif::for_new_picture(bool keeps_location) const {
  Exif kept{main, photo, keeps_location ? gps : TiffDirectory()};
  std::erase_if(kept.main, [](const auto& entry) { return !is_about_the_work(entry.first); });
  std::erase_if(kept.photo, [](const auto& entry) { return is_about_the_old_pixels(entry.first); });
  for (TiffDirectory* directory : {&kept.main, &kept.photo, &kept.gps})
    std::erase_if(*directory, [](const auto& entry) { return entry.second.bytes.size() > longest_field; });
  return kept;
}

std::string Exif::bytes(const Signal& signal, std::optional<double> pixels_per_inch) const {
  if (is_empty() && !pixels_per_inch) return "";
  TiffDirectory first = main;
  if (pixels_per_inch) {
    first[0x11A] = first[0x11B] = TiffField::of_ratio(*pixels_per_inch);
    first[0x128] = TiffField::of_short(2);
  }
  TiffDirectory own = photo;
  own.emplace(0x9000, TiffField::of_bytes("0232"));
  const bool is_srgb = signal.transfer == Transfer::srgb && signal.primaries.matches(rec709);
  own[colour_space_tag] = TiffField::of_short(is_srgb ? 1 : uncalibrated);

  const std::size_t header_bytes = tiff_header(0).size();
  first[photo_pointer] = TiffField::of_long(0);
  if (!gps.empty()) first[gps_pointer] = TiffField::of_long(0);
  const std::size_t photo_offset = header_bytes + first.bytes_at(0).size();
  std::string rest = own.bytes_at(photo_offset);
  first[photo_pointer] = TiffField::of_long(photo_offset);
  if (!gps.empty()) {
    first[gps_pointer] = TiffField::of_long(photo_offset + rest.size());
    rest += gps.bytes_at(photo_offset + rest.size());
  }
  return tiff_header(header_bytes) + first.bytes_at(header_bytes) + rest;
}

}  // namespace tonemill
