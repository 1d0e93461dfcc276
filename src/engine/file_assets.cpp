#include "engine/file_assets.h"

#include <cstdlib>
#include <utility>

#include "core/fail.h"
#include "engine/ocio_tables.h"
#include "engine/scene.h"
#include "formats/fromsoft/strip_file.h"
#include "formats/lut/lut_file.h"

namespace tonemill {
namespace {

std::string lut_key(const std::string& path, const std::string& layout, int index) {
  return fmt::format("lut {} {} {}", layout, index, path);
}

/// A library has read these for itself.
Lut with_files_admitted(Lut lut, const InputFiles& files) {
  for (const std::string& other : lut.other_files) files.admit(other);
  return lut;
}

}  // namespace

Image FileAssets::image(const std::string& path) {
  return files_.once<Image>("image " + path, [&](const InputFiles& files) {
    return open_image(files.admit(path)).picture()->read_all();
  });
}

SecondPicture FileAssets::light(const std::string& path, const std::optional<std::string>& layer) {
  return files_.once<SecondPicture>(join({"light", path, layer.value_or("")}, "\n"),
                                    [&](const InputFiles& files) {
                                      const ImageFile file = open_input(path, {layer}, files).in_memory();
                                      return SecondPicture{file.stored, file.signal};
                                    });
}

Lut FileAssets::lut(const std::string& path, const std::string& layout, int index) {
  return files_.once<Lut>(lut_key(path, layout, index), [&](const InputFiles& files) {
    return with_files_admitted(read_lut(files.admit(path), layout, index), files);
  });
}

void FileAssets::provide_lut(const std::string& path, const Lut& lut) {
  std::ignore = files_.once<Lut>(lut_key(path, "auto", 0), [&](const InputFiles&) { return lut; });
}

Lut FileAssets::ocio_view(OcioView& view, double max_error_codes) {
  if (const char* usual = std::getenv("OCIO"); view.config.empty() && usual != nullptr) view.config = usual;
  if (view.config.empty()) fail("name a config with the key 'config' or the OCIO environment variable");
  const std::string key = join(
      {"view", view.config, view.source, view.display, view.view, view.look, to_text(max_error_codes)}, "\n");
  const auto load = [&](const InputFiles& files) {
    OcioView filled = view;
    if (is_built_in_config(view.config)) {
      files.depend_on(view.config);
    } else {
      filled.config = files.admit(view.config).string();
    }
    const Lut lut = with_files_admitted(checked_ocio_view(filled, max_error_codes), files);
    files.depend_on(join({filled.display, filled.view}));  // The environment can choose these too.
    return std::pair(filled, lut);
  };
  const auto [filled, lut] = files_.once<std::pair<OcioView, Lut>>(key, load);
  view = filled;
  return lut;
}

Image FileAssets::grading_strip(const std::string& path, int id, const std::string& map) {
  return files_.once<Image>(fmt::format("strip {} {} {}", id, map, path), [&](const InputFiles& files) {
    const Path place = files.admit(path);
    std::error_code missing;
    if (!is_directory(place, missing)) return read_grading_strip(place, id, map);
    return read_lone_strip(files.admit(Origin{path}.blame([&] { return strip_in_folder(place, id, map); })));
  });
}

}  // namespace tonemill
