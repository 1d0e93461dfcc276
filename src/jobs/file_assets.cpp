#include "jobs/file_assets.h"

#include "core/fail.h"
#include "formats/lut/lut_file.h"
#include "jobs/ocio_tables.h"
#include "jobs/strips.h"

namespace tonemill {

FileAssets FileAssets::for_input(const std::string& main_input, const InputOptions& options) const {
  FileAssets other(main_input, options);
  other.kept_ = kept_;
  return other;
}

Image FileAssets::image(const std::string& path) {
  const std::string key = path + file_stamp(path);
  const std::scoped_lock lock(kept_->mutex);
  if (!kept_->images.contains(key)) kept_->images.emplace(key, open_image(path).picture()->read_all());
  return kept_->images.at(key);
}

Assets::Light FileAssets::light(const std::string& path, const std::optional<std::string>& layer) {
  if (path.empty() && main_input_.empty()) return {};
  const ImageFile file = path.empty() ? open_input(main_input_, {layer, options_.space, options_.kept})
                                      : open_input(path, {layer});
  return {file.picture(), file.signal};
}

Lut FileAssets::lut(const std::string& path, const std::string& layout, int index) {
  const std::string key = fmt::format("{} {} {} {}", layout, index, path, file_stamp(path));
  const std::scoped_lock lock(kept_->mutex);
  if (!kept_->luts.contains(key)) kept_->luts.emplace(key, read_lut(path, layout, index));
  return kept_->luts.at(key);
}

Lut FileAssets::ocio_view(OcioView& view, double max_error_codes) {
  const std::string key =
      join({view.config, view.source, view.display, view.view, view.look, to_text(max_error_codes)}, "\n");
  const std::scoped_lock lock(kept_->mutex);
  if (!kept_->views.contains(key)) {
    const Lut lut = checked_ocio_view(view, max_error_codes);
    kept_->views.try_emplace(key, view, lut);
  }
  view = kept_->views.at(key).first;
  return kept_->views.at(key).second;
}

Image FileAssets::grading_strip(const std::string& path, int id, const std::string& map) {
  const std::string key = fmt::format("{} {} {} {}", id, map, path, file_stamp(path));
  const std::scoped_lock lock(kept_->mutex);
  if (!kept_->images.contains(key)) kept_->images.emplace(key, read_grading_strip(path, id, map));
  return kept_->images.at(key);
}

}  // namespace tonemill
