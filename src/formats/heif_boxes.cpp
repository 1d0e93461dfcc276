#include "formats/heif_boxes.h"

#include "formats/boxes.h"
#include "formats/byte_reader.h"

namespace tonemill {
namespace {

constexpr BoxStep meta_box{"meta", 4};

/// Of ipma's version 0, with one byte for each association.
std::string with_associations(std::string_view ipma, int first_property, int count) {
  constexpr std::size_t count_offset = 10;
  std::string bytes(ipma);
  ByteReader reader(ipma, "ipma", std::endian::big);
  if (reader.u32() != 0) fail("libavif has written properties in a form that is not known");
  reader.take(count_offset - reader.position());
  const int had = reader.u8();
  reader.take(had);
  bytes[count_offset] = static_cast<char>(had + count);
  for (int i = 0; i < count; ++i)
    bytes.insert(count_offset + 1 + had + i, 1, static_cast<char>(first_property + i));
  return bytes;
}

/// Of iloc's version 0, with offsets and lengths of four bytes.
std::string with_data_moved(std::string_view iloc, std::uint32_t by_bytes) {
  ByteReader reader(iloc, "iloc", std::endian::big);
  if (reader.take(6) != std::string_view("\0\0\0\0\x44\0", 6))
    fail("libavif has placed its items in a form that is not known");
  std::string bytes(iloc);
  for (int items = reader.read<std::uint16_t>(); items > 0; --items) {
    reader.take(4);
    for (int extents = reader.read<std::uint16_t>(); extents > 0; --extents) {
      std::string moved;
      append_bytes(moved, {reader.read<std::uint32_t>() + by_bytes}, std::endian::big);
      bytes.replace(reader.position() - moved.size(), moved.size(), moved);
      reader.take(4);
    }
  }
  return bytes;
}

}  // namespace

StatedLight stated_light_of_heif(std::string_view file) {
  const auto property = [&](std::string_view type) {
    return box_contents(file, {meta_box, {"iprp"}, {"ipco"}, {type}});
  };
  return stated_light(property("clli"), property("mdcv"), LightLayout::box);
}

void note_unread_gain_map(std::string_view bytes, std::string_view library, ImageFile& file) {
  if (file.gain_map || file.signal.is_absolute() ||
      box_contents(bytes, {{"ftyp"}}).find("tmap") == std::string::npos)
    return;
  file.notes.push_back(
      {Note::Kind::advice,
       {fmt::format("this build's {} cannot read its gain map, so the picture is SDR", library)}});
}

std::string with_light_boxes(std::string_view avif, const LightLevels& levels, const Signal& signal) {
  const std::string added = box_of("clli", content_light_bytes(levels, LightLayout::box)) +
                            box_of("mdcv", mastering_display_bytes(signal, LightLayout::box));
  int first_property = 0;
  std::string file = edit_boxes(avif, std::array{meta_box, BoxStep{"iprp"}, BoxStep{"ipco"}},
                                [&](std::string_view properties) {
                                  first_property = count_boxes(properties) + 1;
                                  return std::string(properties) + added;
                                });
  file = edit_boxes(file, std::array{meta_box, BoxStep{"iprp"}, BoxStep{"ipma"}}, [&](std::string_view ipma) {
    return with_associations(ipma, first_property, count_boxes(added));
  });
  const auto growth = static_cast<std::uint32_t>(file.size() - avif.size());
  return edit_boxes(file, std::array{meta_box, BoxStep{"iloc"}},
                    [&](std::string_view iloc) { return with_data_moved(iloc, growth); });
}

}  // namespace tonemill
