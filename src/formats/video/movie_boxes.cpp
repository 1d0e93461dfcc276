#include "formats/video/movie_boxes.h"

#include <fstream>
#include <map>

#include "core/fail.h"
#include "formats/boxes.h"

namespace tonemill {
namespace {

constexpr std::string_view track_name = "VideoHandler";
constexpr std::size_t levels_bytes = 44;

struct BoxPlace {
  std::streamoff offset;
  std::uint64_t size;
};

/// Empty unless they fill the file.
std::map<std::string, BoxPlace> outer_boxes(const Path& path) {
  std::ifstream file(path, std::ios::binary);
  const auto read_number = [&](int bytes) {
    std::uint64_t number = 0;
    for (int i = 0; i < bytes; ++i) number = number << 8 | static_cast<std::uint8_t>(file.get());
    return number;
  };
  const std::uint64_t file_bytes = file_size(path);
  std::map<std::string, BoxPlace> boxes;
  for (std::uint64_t at = 0; at < file_bytes;) {
    file.seekg(static_cast<std::streamoff>(at));
    std::uint64_t size = read_number(4);
    std::string type(4, 0);
    file.read(type.data(), 4);
    if (size == 1) size = read_number(8);
    if (!file || size < 8 || size > file_bytes - at) return {};
    boxes[type] = {static_cast<std::streamoff>(at), size};
    at += size;
  }
  return boxes;
}

std::string with_short_name(std::string_view handler) {
  std::string shorter(handler);
  const std::size_t at = shorter.find(track_name_with_room());
  if (at == std::string::npos || at == 0) return shorter;
  if (shorter[at - 1] != 0)
    shorter[at - 1] = static_cast<char>(track_name.size());  // QuickTime counts its letters.
  return shorter.erase(at + track_name.size(), levels_bytes);
}

}  // namespace

bool is_whole_movie(const Path& path) {
  const std::map<std::string, BoxPlace> boxes = outer_boxes(path);
  return boxes.contains("moov") && boxes.contains("mdat");
}

std::string track_name_with_room() { return std::string(track_name) + std::string(levels_bytes, '_'); }

void put_light_levels(const Path& path, const LightLevels& levels, const Signal& signal) {
  const auto [offset, size] = outer_boxes(path).at("moov");
  std::fstream file(path, std::ios::binary | std::ios::in | std::ios::out);
  std::string index(size, 0);
  file.seekg(offset).read(index.data(), std::ssize(index));

  const std::string boxes = box_of("clli", content_light_bytes(levels, LightLayout::box)) +
                            box_of("mdcv", mastering_display_bytes(signal, LightLayout::box));
  constexpr std::size_t entry_fields_bytes = 78;
  const std::vector<BoxStep> to_entry{{"moov"},
                                      {"trak"},
                                      {"mdia"},
                                      {"minf"},
                                      {"stbl"},
                                      {"stsd", 8},
                                      {"avc1 hvc1 av01 vp09 apco apcs apcn apch ap4h"}};
  index = edit_boxes(index, to_entry, [&](std::string_view entry) {
    return std::string(entry).insert(std::min(entry_fields_bytes, entry.size()), boxes);
  });
  index = edit_boxes(index, std::vector<BoxStep>{{"moov"}, {"trak"}, {"mdia"}, {"hdlr"}}, with_short_name);
  if (index.size() != size || !file.seekp(offset).write(index.data(), std::ssize(index)).flush())
    fail("cannot write the light levels into the video");
}

}  // namespace tonemill
