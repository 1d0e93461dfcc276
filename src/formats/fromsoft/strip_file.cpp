#include "formats/fromsoft/strip_file.h"

#include <algorithm>

#include "core/fail.h"
#include "core/samples.h"
#include "formats/fromsoft/dcx.h"
#include "formats/fromsoft/tpf.h"
#include "formats/image_file.h"

namespace tonemill {
namespace {

Image colour_copy_of(const Image& strip) {
  Image copy = Image::planar(strip.extent, 3, strip.channels[0].sample);
  copy_pixels(strip, copy);
  return copy;
}

}  // namespace

Image read_lone_strip(const Path& path) {
  const ImageFile image = open_image(path);
  Origin{path.string()}.blame([&] { check_strip_extent(image.display); });
  return colour_copy_of(image.picture()->read_all());
}

Path strip_in_folder(const Path& folder, int lut_id, const std::string& map) {
  const std::vector<Path> files = entries_of(folder);
  Names names;
  names.reserve(files.size());
  for (const Path& file : files) names.push_back(file.stem().string());
  return files[find_strip(names, lut_id, map)];
}

Image read_grading_strip(const Path& path, int lut_id, const std::string& map) {
  const Origin origin{path.string()};
  const std::string bytes = origin.blame([&] { return read_game_file(path); });
  if (!bytes.starts_with(tpf_signature)) return read_lone_strip(path);
  return origin.blame([&] {
    const std::vector<Texture> textures = parse_tpf(bytes);
    return colour_copy_of(textures[find_strip(names_of(textures), lut_id, map)].strip());
  });
}

}  // namespace tonemill
