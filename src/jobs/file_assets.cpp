#include "jobs/file_assets.h"

#include "formats/image_file.h"

namespace tonemill {

Image FileAssets::image(const std::string& path) {
  if (!images_.contains(path)) images_.emplace(path, open_image(path).picture()->read_all());
  return images_.at(path);
}

}  // namespace tonemill
