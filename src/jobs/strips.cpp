#include "jobs/strips.h"

#include <algorithm>

#include "core/fail.h"
#include "core/samples.h"
#include "formats/dds.h"
#include "formats/fromsoft/dcx.h"
#include "formats/fromsoft/tpf.h"
#include "jobs/input.h"

namespace tonemill {
namespace {

Image colour_copy_of(const Image& strip) {
  Image copy = Image::planar(strip.extent, 3, strip.channels[0].sample);
  copy_pixels(strip, copy);
  return copy;
}

Image read_lone_strip(const Path& path) {
  const ImageFile image = open_image(path);
  Origin{path.string()}.blame([&] { check_strip_extent(image.display); });
  return colour_copy_of(image.picture()->read_all());
}

Path strip_in_folder(const Path& folder, int lut_id, const std::string& map) {
  std::vector<Path> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) files.push_back(entry.path());
  std::ranges::sort(files);
  Names names;
  for (const Path& file : files) names.push_back(file.stem().string());
  return files[find_strip(names, lut_id, map)];
}

Image strip_named(const std::vector<Texture>& textures, const std::string& name) {
  const Names names = names_of(textures);
  for (const Texture& texture : textures) {
    if (lower_case(texture.name) == lower_case(name)) return texture.strip();
  }
  const std::optional<int> id = lut_id_of("cgrading" + name);
  if (!id) fail("there is no texture '{}'; {}", name, suggest(name, names));
  if (std::ranges::count(names, id, lut_id_of) > 1)
    fail("more than one strip is LUT {}; give a whole name from {}", *id, join(names));
  return textures[find_strip(names, *id, "")].strip();
}

}  // namespace

Image read_grading_strip(const Path& path, int lut_id, const std::string& map) {
  const Origin origin{path.string()};
  std::error_code not_there;
  if (is_directory(path, not_there))
    return read_lone_strip(origin.blame([&] { return strip_in_folder(path, lut_id, map); }));
  const std::string bytes = origin.blame([&] { return read_game_file(path); });
  if (!bytes.starts_with(tpf_signature)) return read_lone_strip(path);
  return origin.blame([&] {
    const std::vector<Texture> textures = parse_tpf(bytes);
    return colour_copy_of(textures[find_strip(names_of(textures), lut_id, map)].strip());
  });
}

void export_or_replace_strip(const StripJob& job) {
  protect_inputs(job.output, {job.package, job.replacement.value_or("")});
  const Origin origin{job.package};
  std::string package = origin.blame([&] { return read_game_file(job.package); });
  Image strip = origin.blame([&] { return strip_named(parse_tpf(package), job.strip); });
  strip.channel_count = 3;
  const std::string extension = lower_case(job.output.extension().string());
  if (!job.replacement) {
    if (extension != ".png")
      wrong_call("a strip is written as a .png; to put one into a package, add --replace");
    return write_image(job.output, strip, {.transfer = Transfer::srgb}, 8);
  }
  if (extension != ".tpf" && extension != ".dcx") wrong_call("a package is written as a .tpf or a .tpf.dcx");
  if (strip.owner)
    fail("{}: the strip's texels are in a packed format, which cannot be written", job.package);
  // The view lies in the package's own bytes, so every header and offset stays as it was.
  copy_pixels(read_lone_strip(*job.replacement), strip);
  write_file(job.output, extension == ".dcx" ? wrap_dcx(package) : package);
}

}  // namespace tonemill
