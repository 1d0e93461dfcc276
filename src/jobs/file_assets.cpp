#include "jobs/file_assets.h"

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

Image FileAssets::grading_strip(const std::string& path, int id, const std::string& map) {
  return read_grading_strip(path, id, map);
}

}  // namespace tonemill
