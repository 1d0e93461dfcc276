#include "jobs/file_assets.h"

#include "core/fail.h"
#include "formats/lut/lut_file.h"
#include "jobs/ocio_tables.h"
#include "jobs/strips.h"

namespace tonemill {

Image FileAssets::image(const std::string& path) {
  if (!images_.contains(path)) images_.emplace(path, open_image(path).picture()->read_all());
  return images_.at(path);
}

Assets::Light FileAssets::light(const std::string& path, const std::optional<std::string>& layer) {
  if (path.empty() && main_input_.empty()) return {};
  const ImageFile file =
      path.empty() ? open_input(main_input_, {layer, options_.space}) : open_input(path, {layer});
  return {file.picture(), file.signal};
}

Lut FileAssets::lut(const std::string& path, const std::string& layout, int index) {
  const std::string key = fmt::format("{} {} {}", layout, index, path);
  if (!luts_.contains(key)) luts_.emplace(key, read_lut(path, layout, index));
  return luts_.at(key);
}

Lut FileAssets::ocio_view(OcioView& view, double max_error_codes) {
  const std::string key =
      join({view.config, view.source, view.display, view.view, view.look, to_text(max_error_codes)}, "\n");
  if (!views_.contains(key)) {
    const Lut lut = checked_ocio_view(view, max_error_codes);
    views_.try_emplace(key, view, lut);
  }
  view = views_.at(key).first;
  return views_.at(key).second;
}

Image FileAssets::grading_strip(const std::string& path, int id, const std::string& map) {
  return read_grading_strip(path, id, map);
}

}  // namespace tonemill
